package io.podmuster.gang;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.workload.Count;
import io.podmuster.workload.KubeflowAdapters;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.RayAdapter;
import io.podmuster.workload.StartOrder;
import io.podmuster.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Divides a workload into leaf groups. */
public final class Gangs {
  private final Workload workload;
  private final Waiting waiting;

  public Gangs(Workload workload) {
    this.workload = workload;
    this.waiting = new Waiting(workload);
  }

  /**
   * The groups that Podmuster makes at a level, of the pod sets whose templates ask for that level.
   */
  public static List<Gang> at(Level level, Workload workload) {
    return at(level, workload, sets -> true);
  }

  private static List<Gang> at(Level level, Workload workload, Predicate<List<PodSet>> wanted) {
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
    boolean perRole = isPerRole(level, workload.shape());
    Map<String, List<PodSet>> byRole = new LinkedHashMap<>();
    for (PodSet set : sets) {
      byRole
          .computeIfAbsent(perRole ? Membership.roleOf(set) : "", unused -> new ArrayList<>())
          .add(set);
    }
    byRole.values().removeIf(wanted.negate());
    Waiting waiting = new Waiting(workload);
    List<Gang> gangs = new ArrayList<>(byRole.size());
    byRole.forEach(
        (role, own) -> gangs.add(of(role, own, perReplica, workload, waiting.among(own))));
    return gangs;
  }

  /** The group of a pod with this role. */
  public static Optional<Gang> holding(String role, Level level, Workload workload) {
    return at(level, workload, sets -> Lists.any(sets, set -> set.role().equals(role))).stream()
        .findFirst();
  }

  /** One group of the given pod sets, whoever makes it: of one replica of each, or of all. */
  public static Gang of(List<PodSet> sets, boolean perReplica, Workload workload) {
    return new Gangs(workload).of(sets, perReplica);
  }

  /** The same, for a caller that makes many groups of one workload. */
  public Gang of(List<PodSet> sets, boolean perReplica) {
    return of("", sets, perReplica, workload, waiting.among(sets));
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

  private static Gang of(
      String role, List<PodSet> sets, boolean perReplica, Workload workload, Set<String> waiting) {
    Work.spend(10L * sets.size());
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
}
