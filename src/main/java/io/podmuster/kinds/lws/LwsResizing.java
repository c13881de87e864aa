package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.model.Count;
import io.podmuster.model.Gang;
import io.podmuster.model.Gangs;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.model.PodSet;
import io.podmuster.model.Position;
import io.podmuster.model.Resizing;
import io.podmuster.model.Roles;
import io.podmuster.model.RunningGroup;
import io.podmuster.model.Workload;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How the groups of a LeaderWorkerSet follow its leaders, and a rollout that replaces one replica
 * at a time.
 */
final class LwsResizing implements Resizing {
  /**
   * Each leader in a group of all replicas stands for a replica of the size that it states. LWS
   * never lets an outdated leader through its own gate, so those behind it are left out.
   */
  @Override
  public OptionalLong ceiling(RunningGroup group, Workload lws, Gang gang) {
    if (group.level() != Level.WORKLOAD) {
      return OptionalLong.empty();
    }
    long size = LwsSpecRule.size(lws.spec());
    List<RunningGroup.Siblings> leaders = group.siblings(Roles.LEADER);
    if (Lists.all(leaders, each -> sizeOf(each, size) == size) && !isUpdating(lws.object())) {
      return OptionalLong.empty();
    }
    if (leaders.isEmpty()) {
      return OptionalLong.of(group.pods());
    }
    boolean withWorkers =
        Lists.any(
            gang.parts(),
            part -> part.podSet().role().equals(Roles.WORKER) && part.podSet().order().isEmpty());
    long byLeaders =
        Lists.sum(
            leaders,
            each -> (each.pods() - each.heldByOperator()) * (withWorkers ? sizeOf(each, size) : 1));
    // Workers that follow their leader count once they have begun to come.
    long lateWorkers =
        withWorkers ? 0 : Lists.sum(group.siblings(Roles.WORKER), each -> sizeOf(each, size) - 1);
    return OptionalLong.of(byLeaders + lateWorkers);
  }

  /** Each replica's workers follow their own leader, and no leader waits for another's workers. */
  @Override
  public OptionalLong begun(RunningGroup group, Gang.Part part) {
    PodSet set = part.podSet();
    return OptionalLong.of(
        group.level() == Level.WORKLOAD && group.placed(Roles.LEADER) < group.pods(Roles.LEADER)
            ? group.placed(set.role())
            : Math.min(part.pods(), group.siblings(set.role()).size() * set.count().value()));
  }

  /** A replica keeps the size of its revision, which its pods state. */
  @Override
  public Gang ofRevision(Gang today, Membership member, Workload lws) {
    OptionalLong size = member.position().replicaSize();
    List<PodSet> sets =
        Lists.map(
            Lists.map(today.parts(), Gang.Part::podSet),
            set ->
                size.isPresent() && set.role().equals(Roles.WORKER)
                    ? set.withCount(new Count(size.getAsLong() - 1, set.count().at()))
                    : set);
    return new Gang(today.role(), Gangs.of(sets, true, lws).parts());
  }

  @Override
  public Optional<Membership> followers(Membership member) {
    OptionalLong unknown = OptionalLong.empty();
    return member.role().equals(Roles.LEADER)
        ? Optional.of(
            Membership.of(
                    member.kind(),
                    member.workload(),
                    Roles.WORKER,
                    Position.inReplica(unknown, unknown, member.position().replicaSize()))
                .withRevision(member.revision())
                .withReplica(member.replica()))
        : Optional.empty();
  }

  @Override
  public boolean expectsFollowers(Field leader, Field lws) {
    Field template = LwsSpecRule.group(lws.get("spec")).get("workerTemplate");
    return leader.annotation(LwsKeys.SIZE).numberInText().orElse(1) > 1
        && Level.of(template).equals(Optional.of(Level.ROLE))
        && Pods.scheduler(template).equals(Pods.scheduler(leader));
  }

  @Override
  public boolean isHeldByOperator(Field pod) {
    return Pods.hasGate(pod, LwsKeys.REPLACEMENT_GATE);
  }

  @Override
  public boolean hasProgressed(Field before, Field after) {
    return isUpdating(before) != isUpdating(after);
  }

  /**
   * LWS calls a rollout done once it reaches the partition, though old replicas remain below it.
   */
  private static boolean isUpdating(Field lws) {
    Field status = lws.get("status");
    boolean partitioned =
        LwsSpecRule.rolling(lws.get("spec")).get("partition").numberOr(0) > 0
            && status.get("updatedReplicas").numberOr(0) < status.get("replicas").numberOr(0);
    return partitioned || Conditions.isTrue(lws, "UpdateInProgress");
  }

  private static long sizeOf(RunningGroup.Siblings siblings, long fallback) {
    return new Count(siblings.replicaSize().orElse(fallback), FieldPath.ROOT).value();
  }
}
