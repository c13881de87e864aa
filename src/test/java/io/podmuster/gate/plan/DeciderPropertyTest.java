package io.podmuster.gate.plan;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Level;
import io.podmuster.schedulers.kubernetes.Native;
import io.podmuster.settings.Settings;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Known;
import io.podmuster.testing.Provider;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/**
 * Two leaders, each with its own lagging caches, hear of pods in a shuffled order, twice or not at
 * all, lose writes, and restart, while pods come and go and someone deletes groups.
 */
class DeciderPropertyTest {
  private static final int STEPS = 150;

  @Property(tries = 400, seed = "20260101")
  void releasesNoPodBeforeItsGroupExistsAndEveryPodOnceItDoes(
      @ForAll GangSample sample,
      @ForAll Level level,
      @ForAll Provider provider,
      @ForAll boolean immutable,
      @ForAll long seed) {
    Random random = new Random(seed);
    World truth = new World(immutable ? "v1alpha2" : "v1beta1");
    Kind kind = provider.podGroupKind();
    List<Leader> leaders = List.of(new Leader(truth, random), new Leader(truth, random));
    truth.run(sample.yaml(level, provider), level, provider);
    ObjectNode theirs =
        Fixtures.tree(
            "{apiVersion: %s, kind: PodGroup, metadata: {name: theirs}}"
                .formatted(kind.apiVersion()));

    for (int step = 0; step < STEPS; step++) {
      Leader leader = leaders.get(random.nextInt(2));
      switch (random.nextInt(20)) {
        case 0 -> recreateOnePod(truth, random);
        case 1 ->
            pick(truth.groups(provider), random).ifPresent(group -> delete(truth, kind, group));
        case 2 -> leader.restart();
        case 3 -> truth.collectProtected();
        case 4 -> supply(truth, level, kind, theirs);
        case 5, 6, 7 -> leader.cache.learn(random.nextBoolean() ? kind : Native.WORKLOAD, truth);
        case 8, 9 ->
            REGISTRY.owners().stream()
                .filter(unused -> random.nextInt(4) > 0)
                .forEach(each -> leader.cache.learn(each, truth));
        case 10, 11, 12, 13 -> pick(leader.cache.all(Kinds.POD), random).ifPresent(leader::hear);
        default ->
            pick(List.copyOf(leader.rosters.keySet()), random)
                .ifPresent(key -> leader.act(key, true));
      }
    }

    supply(truth, level, kind, theirs);
    // The rosters carry over, so whatever the disorder left in them must be mended by sweeps alone.
    for (int sweep = 0; sweep < 6; sweep++) {
      truth.collectProtected();
      leaders.get(0).sweep();
    }
    assertThat(truth.held()).isEmpty();
    if (level != Level.EXISTING) {
      sample.verify(level, provider, truth.all(Kinds.POD), truth.groups(provider));
    }
  }

  private static void supply(World truth, Level level, Kind kind, ObjectNode group) {
    if (level == Level.EXISTING && truth.read(kind, "theirs").isAbsent()) {
      truth.create(group);
    }
  }

  /** Someone else's native group is for its maker to bring back. */
  private static void delete(World truth, Kind kind, Field group) {
    truth.delete(kind, Meta.name(group));
    if (kind.equals(Native.POD_GROUP) && !StoredFormat.isPodmusters(group)) {
      truth.edit(kind, Meta.name(group), "metadata: {finalizers: []}");
    }
  }

  /** A namesake with a new UID. An LWS leader is spared, since its workers would go with it. */
  private static void recreateOnePod(World truth, Random random) {
    pick(truth.all(Kinds.POD), random)
        .filter(pod -> !pod.label(LwsKeys.WORKER_INDEX).is("0"))
        .ifPresent(
            pod -> {
              truth.delete(Kinds.POD, Meta.name(pod));
              truth.create(pod.node());
            });
  }

  private static <T> Optional<T> pick(List<T> items, Random random) {
    return items.isEmpty()
        ? Optional.empty()
        : Optional.of(items.get(random.nextInt(items.size())));
  }

  private static final class Leader {
    private final World truth;
    private final Random random;
    private final World cache;
    private final Map<GroupKey, Roster> rosters = new LinkedHashMap<>();

    Leader(World truth, Random random) {
      this.truth = truth;
      this.random = random;
      this.cache = truth.copy();
    }

    void restart() {
      rosters.clear();
    }

    void hear(Field pod) {
      GroupKey.concerning(pod, REGISTRY)
          .forEach(
              key ->
                  rosters
                      .computeIfAbsent(key, unused -> new Roster(key, REGISTRY))
                      .update(Meta.name(pod), pod));
    }

    void sweep() {
      REGISTRY.kinds().forEach(kind -> cache.learn(kind, truth));
      cache.all(Kinds.POD).forEach(this::hear);
      rosters.values().forEach(Roster::doubtOwners);
      List.copyOf(rosters.keySet()).forEach(key -> act(key, false));
    }

    void act(GroupKey key, boolean flaky) {
      Roster roster = rosters.computeIfAbsent(key, unused -> new Roster(key, REGISTRY));
      Field seen = cache.read(key.kind(), key.name());
      List<Action> actions =
          Decider.decide(new GroupSnapshot(roster, Known.context(Settings.DEFAULTS, cache)));
      if (actions.stream().anyMatch(Action::isDestructive)) {
        seen = truth.read(key.kind(), key.name());
        actions = truth.decide(key);
      }
      for (Action action : actions) {
        if (action instanceof Action.Release release) {
          // A group that is deleted after it was seen is beyond any controller; one never seen is
          // not.
          assertThat(seen.isPresent() && !Meta.isTerminating(seen))
              .as("the group was seen alive")
              .isTrue();
          assertThat(release.pod().annotation(Keys.POD_GROUP_NAME).text())
              .isEqualTo(Meta.name(seen));
        }
        if (flaky && random.nextInt(5) == 0) {
          return;
        }
        if (truth.perform(key, action)
            && action instanceof Action.Release release
            && !(flaky && random.nextBoolean())) {
          roster.released(release);
        }
      }
    }
  }
}
