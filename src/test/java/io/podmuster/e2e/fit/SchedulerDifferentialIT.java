package io.podmuster.e2e.fit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Field;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Finding;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Holds the fit rules against the real kube-scheduler: what they call never must not be placed
 * whole. {@code -Ddifferential.gangs} and {@code -Ddifferential.seed} try more or other gangs.
 */
class SchedulerDifferentialIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final int GANGS = Integer.getInteger("differential.gangs", 80);
  private static final long SEED = Long.getLong("differential.seed", 1);
  private static final int AT_ONCE = 100;

  /** A pod that waits for a sibling is tried again after a back-off of a second or two. */
  private static final Duration QUIET = Duration.ofSeconds(3);

  private record Outcome(RandomTrial trial, List<Finding> nevers, boolean placed) {
    @Override
    public String toString() {
      return "%s, placed: %s, %s%n%s%n%s"
          .formatted(trial.name(), placed, nevers, trial.jobSet(), trial.cluster());
    }
  }

  @Test
  void noGangThatCanNeverFitIsPlacedWhole() {
    Random seeds = new Random(SEED);
    List<Outcome> outcomes = new ArrayList<>();
    for (int first = 0; first < GANGS; first += AT_ONCE) {
      outcomes.addAll(
          play(
              IntStream.range(first, Math.min(GANGS, first + AT_ONCE))
                  .mapToObj(i -> new RandomTrial("t" + i, seeds.nextLong()))
                  .toList()));
    }
    List<Outcome> unplaced = Lists.filter(outcomes, outcome -> !outcome.placed());
    List<Outcome> missed = Lists.filter(unplaced, outcome -> outcome.nevers().isEmpty());
    Scratch.write(
        Path.of("target/unnamed-gangs.txt"),
        missed.stream().map(Outcome::toString).collect(Collectors.joining("\n")));
    System.out.printf(
        "Of %d gangs the scheduler left %d incomplete, and the rules name %d of those: %s%n",
        GANGS,
        unplaced.size(),
        unplaced.size() - missed.size(),
        unplaced.stream()
            .flatMap(outcome -> outcome.nevers().stream().limit(1))
            .collect(Collectors.groupingBy(Finding::rule, TreeMap::new, Collectors.counting())));

    assertThat(outcomes)
        .filteredOn(outcome -> outcome.placed() && !outcome.nevers().isEmpty())
        .isEmpty();
    assertThat(unplaced.size()).as("gangs of both outcomes").isBetween(GANGS / 4, GANGS * 3 / 4);
    assertThat(missed.size()).as("gangs that were not named").isLessThan(unplaced.size() / 4);
  }

  private static List<Outcome> play(List<RandomTrial> trials) {
    Api api = e2e.api();
    try {
      trials.forEach(trial -> trial.cluster().forEach(object -> api.tryCreate(object).succeeded()));
      trials.forEach(trial -> trial.pods().forEach(pod -> api.tryCreate(pod).succeeded()));
      Set<String> incomplete = awaitDecisions(api);
      return Lists.map(
          trials, trial -> new Outcome(trial, nevers(trial), !incomplete.contains(trial.name())));
    } finally {
      for (Kind kind : List.of(Kinds.POD, Kinds.NODE, Kinds.RESOURCE_SLICE, Kinds.DEVICE_CLASS)) {
        api.request(
                "DELETE",
                api.path(kind, "") + "?gracePeriodSeconds=0&labelSelector=" + RandomTrial.LABEL)
            .succeeded();
      }
    }
  }

  /**
   * The trials with a pod left over, once every pod has been tried and none has been bound for a
   * while.
   */
  private static Set<String> awaitDecisions(Api api) {
    Supplier<List<Field>> unbound =
        () ->
            api.list(Kinds.POD).stream().map(Field::of).filter(pod -> !Pods.hasNode(pod)).toList();
    List<Field> left =
        Await.until(
            "the scheduler to try every pod",
            unbound,
            pods -> Lists.all(pods, pod -> Conditions.of(pod, "PodScheduled").isPresent()));
    int before;
    do {
      before = left.size();
      LockSupport.parkNanos(QUIET.toNanos());
      left = unbound.get();
    } while (left.size() < before);
    return left.stream()
        .map(pod -> pod.label(RandomTrial.LABEL).text())
        .collect(Collectors.toSet());
  }

  private static List<Finding> nevers(RandomTrial trial) {
    String yaml =
        Stream.concat(trial.cluster().stream(), Stream.of(trial.jobSet()))
            .map(JsonNode::toString)
            .collect(Collectors.joining("\n---\n"));
    return Lists.filter(Fixtures.findings(yaml), finding -> finding.rule().startsWith("fit."));
  }
}
