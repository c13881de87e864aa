package io.podmuster.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.LwsKeys;
import io.podmuster.kube.Ordinals;
import io.podmuster.workload.LwsAdapter;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.RayAdapter;
import io.podmuster.workload.Workload;
import java.util.Comparator;
import java.util.OptionalLong;

/** A pod's rank within its leaf group, from 0, with the head first. */
public final class Ranks {
  private static final String LAUNCHER = "launcher";

  private Ranks() {}

  /** The rank where the pod alone decides it. */
  public static OptionalLong fromPod(Membership member, Level level) {
    Kind shape = member.shape();
    if (member.index().isEmpty() || shape.equals(Kinds.STATEFUL_SET)) {
      return OptionalLong.empty();
    }
    long index = member.index().getAsLong();
    if (shape.equals(Kinds.LEADER_WORKER_SET)) {
      boolean afterLeader = level != Level.ROLE && member.role().equals(LwsAdapter.WORKER);
      return level == Level.WORKLOAD
          ? OptionalLong.empty()
          : OptionalLong.of(afterLeader ? index + 1 : index);
    }
    if (shape.equals(Kinds.JOB_SET)) {
      return level == Level.REPLICA ? member.index() : OptionalLong.empty();
    }
    boolean onlyRole =
        shape.equals(Kinds.JOB) || shape.equals(Kinds.MINI_CLUSTER) || shape.equals(Kinds.POD);
    return onlyRole || level == Level.ROLE ? member.index() : OptionalLong.empty();
  }

  /** The rank, given the workload's counts; empty where the kind gives no order. */
  public static OptionalLong of(Field pod, Membership member, Level level, Workload workload) {
    OptionalLong own = fromPod(member, level);
    Gang gang = Gangs.holding(member.podSet(), level, workload).orElse(null);
    PodSet set = workload.podSet(member.podSet()).orElse(null);
    if (own.isPresent() || gang == null || set == null) {
      return own;
    }
    OptionalLong index = indexInReplica(pod, member, set, workload);
    OptionalLong replica =
        member.replica().isEmpty() ? OptionalLong.of(0) : Ordinals.parse(member.replica());
    if (index.isEmpty() || replica.isEmpty()) {
      return OptionalLong.empty();
    }
    if (member.shape().equals(Kinds.LEADER_WORKER_SET)) {
      long size = pod.annotation(LwsKeys.SIZE).numberInText().orElse(1);
      return OptionalLong.of(
          replica.getAsLong() * size + pod.label(LwsKeys.WORKER_INDEX).numberInText().orElse(0));
    }
    return OptionalLong.of(
        podsBefore(set.role(), gang)
            + replica.getAsLong() * set.count().value()
            + index.getAsLong());
  }

  private static long podsBefore(String role, Gang gang) {
    return gang.parts().stream()
        .sorted(Comparator.comparing(part -> !part.podSet().role().equals(LAUNCHER)))
        .takeWhile(part -> !part.podSet().role().equals(role))
        .mapToLong(Gang.Part::pods)
        .sum();
  }

  private static OptionalLong indexInReplica(
      Field pod, Membership member, PodSet set, Workload workload) {
    if (member.shape().equals(Kinds.STATEFUL_SET) && member.index().isPresent()) {
      long index =
          member.index().getAsLong() - workload.spec().get("ordinals", "start").numberOr(0);
      return index < 0 ? OptionalLong.empty() : OptionalLong.of(index);
    }
    if (member.shape().equals(Kinds.RAY_CLUSTER) && member.index().isEmpty()) {
      OptionalLong replica = MembershipReader.index(pod.label("ray.io/worker-group-replica-index"));
      long host = MembershipReader.index(pod.label("ray.io/replica-host-index")).orElse(0);
      return replica.isEmpty()
          ? replica
          : OptionalLong.of(replica.getAsLong() * RayAdapter.hostsPerReplica(set) + host);
    }
    return member.index();
  }
}
