package io.podmuster.gate;

import io.podmuster.gang.Gang;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Resources;
import io.podmuster.workload.CoreAdapters;
import io.podmuster.workload.Count;
import io.podmuster.workload.PodSet;
import java.util.List;
import java.util.Map;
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

  /**
   * @param group the pods' own PodGroup; absent if they have none yet
   */
  static Need need(Census census, Field group, long storedMinimum) {
    List<Cohort> cohorts = census.active();
    Baseline stored = Baseline.of(group);
    long before = stored.sizes().getOrDefault(CoreAdapters.MAIN, storedMinimum);
    SortedSet<Long> stated = new TreeSet<>();
    cohorts.forEach(cohort -> stated.add(statedMinimum(cohort.sample())));
    stated.remove(0L);
    // A latecomer that disagrees does not change what the others asked for.
    long size = stated.isEmpty() || stated.contains(before) ? before : stated.first();
    boolean started = stored.started() || census.placed() > 0;
    long active = census.activePods();
    // Each full set of succeeded pods is an earlier run of the same name.
    long left = size == 0 ? 0 : size - census.roster().succeeded() % size;
    long minimum = Math.min(size, Math.max(left, active));
    Gang gang = new Gang("", Lists.map(cohorts, BarePods::part));
    // Nobody is known to replace a bare pod, so a started group reserves only for those it has.
    Resources resources =
        started || active >= minimum
            ? gang.minResources(Math.min(minimum, active))
            : least(cohorts, minimum);
    return new Need(
        gang, Map.of(), minimum, resources, new Baseline(Map.of(CoreAdapters.MAIN, size), started));
  }

  /** The pods still to come are unknown, so they count as the least of those that are here. */
  private static Resources least(List<Cohort> cohorts, long pods) {
    Resources least =
        cohorts.stream()
            .map(Cohort::leastRequests)
            .reduce(Resources::common)
            .orElse(Resources.NONE);
    return least.only(name -> least.get(name).signum() > 0).times(pods);
  }

  private static Gang.Part part(Cohort cohort) {
    Field pod = cohort.sample();
    long pods = cohort.active();
    PodSet set = PodSet.of(cohort.role(), pod, pod, new Count(pods, pod.path()));
    return new Gang.Part(set, pods, pods, 0);
  }
}
