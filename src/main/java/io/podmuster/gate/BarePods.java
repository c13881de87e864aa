package io.podmuster.gate;

import io.podmuster.gang.Gang;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Resources;
import io.podmuster.workload.Count;
import io.podmuster.workload.PodSet;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Sizes a group of pods that have no workload, from what the pods themselves state. */
final class BarePods {
  private BarePods() {}

  /** The pod's own {@code min-count}, else Kueue's count; 0 if it states neither. */
  static long statedMinimum(Field pod) {
    return Stream.of(Keys.MIN_COUNT, KueueKeys.POD_GROUP_TOTAL_COUNT)
        .mapToLong(key -> pod.annotation(key).numberInText().orElse(0))
        .filter(count -> count >= 1 && count <= Integer.MAX_VALUE)
        .findFirst()
        .orElse(0);
  }

  /** {@link Size#NONE} if no pod states a minimum. */
  static Size size(Census census, Size stored) {
    List<Cohort> cohorts = census.active();
    SortedSet<Long> stated = new TreeSet<>();
    cohorts.forEach(cohort -> stated.add(statedMinimum(cohort.sample())));
    stated.remove(0L);
    if (stated.isEmpty()) {
      return stored;
    }
    // A latecomer that disagrees does not change what the others asked for.
    long minimum = stated.contains(stored.minimum()) ? stored.minimum() : stated.first();
    if (census.activePods() >= minimum) {
      List<Gang.Part> parts = cohorts.stream().map(BarePods::part).toList();
      return new Size(minimum, new Gang("", parts).minResources(minimum));
    }
    // The pods still to come are unknown, so they count as the least of those that are here.
    Resources least =
        cohorts.stream()
            .map(cohort -> Resources.ofPod(cohort.sample()))
            .reduce(Size::common)
            .orElse(Resources.NONE);
    return new Size(minimum, least.times(minimum).only(name -> least.get(name).signum() > 0));
  }

  private static Gang.Part part(Cohort cohort) {
    Field pod = cohort.sample();
    long pods = cohort.active();
    PodSet set = PodSet.of(cohort.seat().role(), pod, pod, new Count(pods, pod.path()));
    return new Gang.Part(set, pods, pods);
  }
}
