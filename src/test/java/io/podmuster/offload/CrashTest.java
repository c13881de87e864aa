package io.podmuster.offload;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.offload.World.Reply;
import io.podmuster.offload.plan.CallResult.Verdict;
import io.podmuster.offload.plan.DrainRequest;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsLoader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Plays seeded histories of a group: answers of every kind, an owner that replaces pods, users who
 * delete them, an outage, a drain, and a second leader that cuts in anywhere.
 */
class CrashTest {
  private static final Settings SETTINGS =
      SettingsLoader.parse(
          "offload: {endpoints: {hpc: {url: 'https://site.invalid', namespaces: [team-a]}}}");
  private static final int ROUNDS = 10;
  private static final List<Reply> REPLIES =
      List.of(
          new Reply(Verdict.ACCEPTED, true),
          new Reply(Verdict.ACCEPTED, true),
          new Reply(Verdict.UNKNOWN, true),
          new Reply(Verdict.UNKNOWN, false),
          new Reply(Verdict.PUT_OFF, false),
          new Reply(Verdict.REFUSED, false));

  @Test
  void aCrashAtAnyStepDoublesNoJobAndLeaksNone() {
    int crashesWithAJob = 0;
    for (int seed = 0; seed < 12; seed++) {
      int steps = new History(seed, -1, Duration.ZERO).play().steps;
      for (int crashAt = 1; crashAt <= steps; crashAt++) {
        crashesWithAJob +=
            new History(seed, crashAt, Duration.ZERO).play().world.jobs.isEmpty() ? 0 : 1;
      }
    }
    assertThat(crashesWithAJob).as("histories that got as far as a job").isGreaterThan(1000);
  }

  @Test
  void aLeaderThatWakesFromALongFreezeDoublesNoJobAndLeaksNone() {
    int jobs = 0;
    for (int seed = 0; seed < 600; seed++) {
      jobs += new History(seed, -1, Duration.ofMinutes(6)).play().world.jobs.size();
    }
    assertThat(jobs).isGreaterThan(300);
  }

  private static final class Crash extends Error {
    private static final long serialVersionUID = 1L;
  }

  private static final class Leader {
    private final World world;
    private final ReportedStatuses statuses;

    Leader(World world) {
      this.world = world;
      this.statuses = new ReportedStatuses(() -> world.now);
    }

    void work() {
      OffloadReconciler reconciler =
          new OffloadReconciler(
              world,
              endpoint -> world,
              statuses,
              new GroupMemory(),
              () -> SETTINGS,
              () -> world.now);
      try {
        statuses.poll(world, SETTINGS.offload().timings("hpc"));
      } catch (SiteException e) {
        assertThat(world.siteIsDown).isTrue();
      }
      reconciler.reconcile(World.GROUP);
    }
  }

  private static final class History {
    private final World world = new World();
    private final Leader rival = new Leader(world);
    private final SplittableRandom random;
    private final String name;
    private final int crashAt;
    private final Duration freeze;
    private Leader leader = new Leader(world);
    private boolean rivalWorks;
    private int steps;

    History(int seed, int crashAt, Duration freeze) {
      this.random = new SplittableRandom(seed);
      this.name = "seed " + seed + ", crash at step " + crashAt;
      this.crashAt = crashAt;
      this.freeze = freeze;
    }

    History play() {
      random.ints(3, 0, REPLIES.size()).forEach(i -> world.replies.add(REPLIES.get(i)));
      world.step = this::step;
      for (int round = 0; round < ROUNDS; round++) {
        replacePods();
        work(Duration.ofSeconds(100));
        disturb();
      }
      world.step = this::checkSafety;
      world.siteIsDown = false;
      List.copyOf(world.pods.keySet()).forEach(world::deletePod);
      for (int round = 0; round < 3; round++) {
        work(Duration.ofMinutes(6));
      }
      assertThat(List.of(world.pods, world.records, world.atSite))
          .as("what is left of pods, records and the site, %s", name)
          .allMatch(Map::isEmpty);
      return this;
    }

    private void work(Duration later) {
      world.now = world.now.plus(later);
      try {
        leader.work();
      } catch (Crash crash) {
        leader = new Leader(world);
      }
    }

    private void step() {
      checkSafety();
      if (rivalWorks) {
        return;
      }
      if (++steps == crashAt) {
        throw new Crash();
      }
      if (random.nextInt(20) == 0) {
        rivalWorks = true;
        if (random.nextInt(3) == 0) {
          disturb();
        }
        rival.work();
        world.now = world.now.plus(freeze);
        rival.work();
        rivalWorks = false;
      }
    }

    private void checkSafety() {
      List<String> sent = world.jobs.stream().flatMap(List::stream).toList();
      require(Set.copyOf(sent).size() == sent.size(), "no pod is in two jobs");
      // A frozen leader's call may arrive after its record has gone; it must then clean up itself.
      if (freeze.isZero()) {
        String recorded =
            world.records.values().stream()
                .map(record -> record.at("/data/record.json").asText())
                .collect(Collectors.joining());
        require(
            world.atSite.keySet().stream().allMatch(recorded::contains),
            "all that is at the site is in a record");
        require(
            world.jobs.stream().filter(job -> job.stream().anyMatch(this::runs)).count() <= 1,
            "one job of the group runs at a time");
      }
    }

    private void require(boolean holds, String invariant) {
      if (!holds) {
        throw new AssertionError("Broken with " + name + ": " + invariant);
      }
    }

    private boolean runs(String uid) {
      return world.atSite.containsKey(uid) && world.atSite.get(uid).has("running");
    }

    private void replacePods() {
      long live =
          world.pods.values().stream()
              .map(Field::of)
              .filter(pod -> !Meta.isTerminating(pod) && !Pods.isFinished(pod))
              .count();
      LongStream.range(live, World.SIZE).forEach(unused -> world.createPod());
    }

    private void disturb() {
      List<String> pods = List.copyOf(world.pods.keySet());
      String pod =
          pods.isEmpty()
              ? ""
              : pods.get(pods.size() - 1 - random.nextInt(Math.min(World.SIZE, pods.size())));
      world.siteIsDown = random.nextInt(8) == 0;
      int event = random.nextInt(12);
      if (event <= 2 && !pod.isEmpty()) {
        world.deletePod(pod);
        if (event > 0 && world.pods.containsKey(pod)) {
          // The garbage collector fails it, or an administrator strips its finalizer.
          world.change(
              pod,
              Json.parse(
                  event == 1
                      ? "{\"status\": {\"phase\": \"Failed\"}}"
                      : "{\"metadata\": {\"finalizers\": null}}"));
        }
      } else if (event <= 6 && runs(pod)) {
        // The end of rank 0 is the end of all.
        List<String> ending =
            world.jobs.stream()
                .filter(job -> job.get(0).equals(pod))
                .findFirst()
                .orElse(List.of(pod));
        ending.stream()
            .filter(this::runs)
            .forEach(
                uid ->
                    world.atSite.put(
                        uid, Json.parse("{\"terminated\": {\"exitCode\": " + event % 2 + "}}")));
      } else if (event == 7) {
        world.drain = Optional.of(new DrainRequest(world.now, world.now.plusSeconds(150)));
      }
    }
  }
}
