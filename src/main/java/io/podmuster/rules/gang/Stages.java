package io.podmuster.rules.gang;

import io.podmuster.gang.Gang;
import io.podmuster.kube.Lists;
import io.podmuster.rules.Subject;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.StartOrder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Which roles of a workload come before which, through any chain of dependencies. */
final class Stages {
  private final Map<String, Set<String>> startedBefore = new HashMap<>();
  private final Map<String, Set<String>> endedBefore = new HashMap<>();

  /** One pass is enough, since a JobSet's role can depend only on those above it. */
  Stages(Subject subject) {
    for (PodSet set : subject.workload().members()) {
      Set<String> after = set.order().map(StartOrder::after).orElse(Set.of());
      Set<String> started = new HashSet<>(after);
      Set<String> ended = new HashSet<>(set.order().map(StartOrder::afterEndOf).orElse(Set.of()));
      for (String role : after) {
        started.addAll(startedBefore.getOrDefault(role, Set.of()));
        ended.addAll(endedBefore.getOrDefault(role, Set.of()));
      }
      startedBefore.put(set.role(), started);
      endedBefore.put(set.role(), ended);
    }
  }

  static Stages of(Plan plan) {
    return plan.subject().derive(Stages.class, Stages::new);
  }

  boolean endsBefore(PodSet earlier, PodSet later) {
    return endedBefore.getOrDefault(later.role(), Set.of()).contains(earlier.role());
  }

  /**
   * Whether a role starts only once the gang's earlier pods have ended, as trainers after an
   * initializer do. No member holds a node while it waits, and it starts as a gang.
   */
  boolean startsAfresh(Gang.Part part, Gang gang) {
    PodSet set = part.podSet();
    return part.comesLater()
        && set.order()
            .filter(order -> !order.waitsForRunningPods() && order.atOnce() >= set.count().value())
            .isPresent()
        && Lists.all(
            gang.parts(),
            other ->
                other.pods() == 0
                    || startsWith(other.podSet(), set)
                    || endsBefore(other.podSet(), set)
                    || startedBefore
                        .getOrDefault(other.podSet().role(), Set.of())
                        .contains(set.role()));
  }

  /** The most pods of the gang that start together while no other member runs. */
  long largestStart(Gang gang) {
    long largest = gang.firstWave();
    for (Gang.Part part : gang.parts()) {
      if (startsAfresh(part, gang)) {
        largest =
            Math.max(
                largest,
                Lists.sum(
                    gang.parts(),
                    other -> startsWith(other.podSet(), part.podSet()) ? other.pods() : 0));
      }
    }
    return largest;
  }

  private static boolean startsWith(PodSet one, PodSet other) {
    return one.order().map(StartOrder::after).equals(other.order().map(StartOrder::after))
        && one.order()
            .map(StartOrder::afterEndOf)
            .equals(other.order().map(StartOrder::afterEndOf));
  }
}
