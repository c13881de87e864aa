package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Resources;
import io.podmuster.model.Count;
import io.podmuster.model.Gang;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.StatedSize;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** Sizes a group of pods that have no workload, from what the pods themselves state. */
final class BarePodSizing {
  private BarePodSizing() {}

  /** 0 if the pod states none. */
  static long statedMinimum(Field pod) {
    return StatedSize.of(StatedSize.minimum(pod));
  }

  /**
   * @param group the pods' own PodGroup; absent if they have none yet
   */
  static GroupNeed need(VerifiedMembers verified, Field group, long storedMinimum) {
    List<SiblingPods> siblingSets = verified.active();
    StartRecord stored = StartRecord.of(group);
    long before = stored.sizes().getOrDefault(Roles.MAIN, storedMinimum);
    SortedSet<Long> stated = new TreeSet<>();
    siblingSets.forEach(siblings -> stated.add(statedMinimum(siblings.sample())));
    stated.remove(0L);
    // A latecomer that disagrees does not change what the others asked for.
    long size = stated.isEmpty() || stated.contains(before) ? before : stated.first();
    boolean started = stored.started() || verified.placed() > 0;
    long active = verified.activePods();
    if (stated.isEmpty() && !started && Lists.any(siblingSets, SiblingPods::isOfFormerKind)) {
      // Nothing states the size any more, and waiting for that would strand the pods.
      size = Math.max(size, active);
    }
    // Each full set of succeeded pods is an earlier run of the same name.
    long left = size == 0 ? 0 : size - verified.roster().succeeded() % size;
    long minimum = Math.min(size, Math.max(left, active));
    Gang gang = new Gang("", Lists.map(siblingSets, BarePodSizing::part));
    // Nobody is known to replace a bare pod, so a started group reserves only for those it has.
    Resources resources =
        started || active >= minimum
            ? gang.minResources(Math.min(minimum, active))
            : least(siblingSets, minimum);
    return new GroupNeed(
        gang, Map.of(), minimum, resources, new StartRecord(Map.of(Roles.MAIN, size), started));
  }

  /** The pods still to come are unknown, so they count as the least of those that are here. */
  private static Resources least(List<SiblingPods> siblingSets, long pods) {
    Resources least =
        siblingSets.stream()
            .map(SiblingPods::leastRequests)
            .reduce(Resources::common)
            .orElse(Resources.NONE);
    return least.only(name -> least.get(name).signum() > 0).times(pods);
  }

  private static Gang.Part part(SiblingPods siblings) {
    Field pod = siblings.sample();
    long pods = siblings.active();
    PodSet set = PodSet.of(siblings.role(), pod, pod, new Count(pods, pod.path()));
    return new Gang.Part(set, pods, pods, 0);
  }
}
