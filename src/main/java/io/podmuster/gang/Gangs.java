package io.podmuster.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.workload.Count;
import io.podmuster.workload.KubeflowAdapters;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.RayAdapter;
import io.podmuster.workload.StartOrder;
import io.podmuster.workload.Workload;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Divides a workload into leaf groups. */
public final class Gangs {
  private Gangs() {}

  /**
   * The groups that Podmuster makes at a level, of the pod sets whose templates ask for that level.
   */
  public static List<Gang> at(Level level, Workload workload) {
    List<PodSet> sets =
        Lists.filter(workload.members(), set -> Level.of(set.template()).orElse(null) == level);
    if (level == Level.EXISTING || sets.isEmpty()) {
      return List.of();
    }
    boolean perReplica = isPerReplica(level, workload.shape());
    if (workload.hasShape(Kinds.DEPLOYMENT)) {
      // Its first pods are all made at once, and the controller lowers the minimum for a rollout.
      sets = Lists.map(sets, set -> set.withOrder(Optional.empty()));
    }
    if (!isPerRole(level, workload.shape())) {
      return List.of(of("", sets, perReplica, workload));
    }
    Map<String, List<PodSet>> byRole = new LinkedHashMap<>();
    sets.forEach(
        set ->
            byRole.computeIfAbsent(Membership.roleOf(set), unused -> new ArrayList<>()).add(set));
    List<Gang> gangs = new ArrayList<>(byRole.size());
    byRole.forEach((role, own) -> gangs.add(of(role, own, perReplica, workload)));
    return gangs;
  }

  /** The group of a pod with this role. */
  public static Optional<Gang> holding(String role, Level level, Workload workload) {
    return at(level, workload).stream()
        .filter(gang -> gang.parts().stream().anyMatch(part -> part.podSet().role().equals(role)))
        .findFirst();
  }

  /** One group of the given pod sets, whoever makes it: of one replica of each, or of all. */
  public static Gang of(List<PodSet> sets, boolean perReplica, Workload workload) {
    return of("", sets, perReplica, workload);
  }

  /** Whether each LWS replica, or each child Job of a JobSet, has groups of its own. */
  public static boolean isPerReplica(Level level, Kind shape) {
    return shape.equals(Kinds.LEADER_WORKER_SET)
        ? level != Level.WORKLOAD
        : shape.equals(Kinds.JOB_SET) && level == Level.REPLICA;
  }

  /** Whether a group holds pods of only one role. */
  public static boolean isPerRole(Level level, Kind shape) {
    return level == Level.ROLE || (level == Level.REPLICA && shape.equals(Kinds.JOB_SET));
  }

  private static Gang of(String role, List<PodSet> sets, boolean perReplica, Workload workload) {
    Set<String> waiting = waitingFor(sets, workload);
    List<Gang.Part> parts = new ArrayList<>();
    for (PodSet set : sets) {
      long replicas = perReplica ? 1 : set.replicas().value();
      long atOnce =
          waiting.contains(set.role())
              ? 0
              : set.order().map(StartOrder::atOnce).orElse(Long.MAX_VALUE);
      long pods = perReplica ? set.count().value() : set.total();
      long firstWave = Math.min(pods, Math.min(set.count().value(), atOnce) * replicas);
      parts.add(new Gang.Part(set, pods, firstWave, Math.min(firstWave, floor(set, workload))));
    }
    if (Lists.sum(parts, Gang.Part::needed) == 0) {
      // A group of optional pods alone starts with one replica, which may have several hosts.
      for (int i = 0; i < parts.size(); i++) {
        Gang.Part part = parts.get(i);
        if (part.firstWave() > 0) {
          long replica = Math.min(part.firstWave(), RayAdapter.hostsPerReplica(part.podSet()));
          parts.set(i, new Gang.Part(part.podSet(), part.pods(), part.firstWave(), replica));
          break;
        }
      }
    }

    return new Gang(role, parts);
  }

  /**
   * The fewest pods that an elastic set runs with. A minimum that followed an autoscaler would hold
   * back a replacement pod until every optional pod fits too.
   */
  private static long floor(PodSet set, Workload workload) {
    Field spec = workload.spec();
    if (workload.hasShape(Kinds.PYTORCH_JOB) && set.role().equals(KubeflowAdapters.WORKER)) {
      return Count.of(spec.get("elasticPolicy", "minReplicas"), Integer.MAX_VALUE).value();
    }
    if (workload.hasShape(Kinds.RAY_CLUSTER)
        && spec.get("enableInTreeAutoscaling").isTrue()
        && set.source().get("groupName").isPresent()) {
      return Count.of(set.source().get("minReplicas"), 0).value() * RayAdapter.hostsPerReplica(set);
    }
    return Long.MAX_VALUE;
  }

  /** The roles that wait, directly or through others, for pods of the given sets. */
  private static Set<String> waitingFor(List<PodSet> sets, Workload workload) {
    Map<String, List<String>> dependants = new HashMap<>();
    for (PodSet set : workload.podSets()) {
      for (String role : set.order().map(StartOrder::after).orElse(Set.of())) {
        dependants.computeIfAbsent(role, unused -> new ArrayList<>()).add(set.role());
      }
    }
    if (dependants.isEmpty()) {
      return Set.of();
    }
    Deque<String> open = new ArrayDeque<>();
    sets.stream().filter(set -> set.count().value() > 0).forEach(set -> open.add(set.role()));
    Set<String> waiting = new HashSet<>();
    while (!open.isEmpty()) {
      dependants.getOrDefault(open.remove(), List.of()).stream()
          .filter(waiting::add)
          .forEach(open::add);
    }
    return waiting;
  }
}
