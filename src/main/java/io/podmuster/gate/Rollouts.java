package io.podmuster.gate;

import io.podmuster.gang.Gang;
import io.podmuster.gang.Gangs;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.workload.Count;
import io.podmuster.workload.LwsAdapter;
import io.podmuster.workload.RollingUpdate;
import io.podmuster.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Keeps a minimum within reach while a workload runs pods of two revisions. */
final class Rollouts {
  private static final String TEMPLATE_HASH = "pod-template-hash";

  private static final String REVISION = "deployment.kubernetes.io/revision";

  private Rollouts() {}

  /**
   * The most pods that the group of a Deployment's ReplicaSet may wait for; no limit for other
   * kinds. An old ReplicaSet only ever shrinks.
   *
   * @param asked the {@code min-count}, or 0
   */
  static long limit(Anchor anchor, Gang.Part part, long asked, Baseline stored) {
    Lineage lineage = anchor.lineage();
    if (!anchor.seat().hasShape(Kinds.DEPLOYMENT) || lineage.links().isEmpty()) {
      return Long.MAX_VALUE;
    }
    Field deployment = lineage.runner();
    Field replicaSet = lineage.nearest().get("spec");
    long replicas = replicaSet.get("replicas").numberOr(1);
    if (!isSameTemplate(replicaSet.get("template"), deployment.get("spec", "template"))) {
      return Math.min(replicas, stored.sizes().getOrDefault(part.podSet().role(), replicas));
    }
    Field status = deployment.get("status");
    long pods = status.get("replicas").numberOr(0);
    boolean besideOldPods = pods > status.get("updatedReplicas").numberOr(0);
    if (!besideOldPods
        && status.get("observedGeneration").numberOr(0)
            < deployment.get("metadata", "generation").numberOr(0)) {
      // The status is from before the last edit, which may have been a rollout or just a scaling.
      Long size = stored.sizes().get(part.podSet().role());
      if (size != null) {
        return size;
      }
      besideOldPods = pods > 0 && !lineage.nearest().annotation(REVISION).is("1");
    }

    // On a full cluster a step has only the room of the old pods that it removes, and less if those
    // were smaller or had no node. So new pods start singly unless the user or the step says more.
    long step =
        (besideOldPods ? RollingUpdate.of(deployment) : Optional.<RollingUpdate>empty())
            .map(RollingUpdate::placedTogether)
            .filter(together -> together < part.pods())
            .map(together -> asked > 0 ? together : 1)
            .orElse(Long.MAX_VALUE);
    return deployment.get("spec", "paused").isTrue() ? Math.min(step, replicas) : step;
  }

  /** The Deployment controller's own test, which no status can lag behind. */
  private static boolean isSameTemplate(Field replicaSet, Field deployment) {
    Map<String, String> labels = Meta.labels(replicaSet);
    labels.remove(TEMPLATE_HASH);
    return labels.equals(Meta.labels(deployment))
        && Stream.<UnaryOperator<Field>>of(
                template -> template.get("spec"),
                template -> template.get("metadata", "annotations"))
            .allMatch(part -> part.apply(replicaSet).node().equals(part.apply(deployment).node()));
  }

  /**
   * For a group that spans revisions and is in the midst of a rollout: how many pods it is sure to
   * get. The pods not yet replaced may be fewer a replica, or in no gang at all, and the rollout
   * goes on only once the new ones run.
   */
  static OptionalLong ceiling(
      Census census, Anchor anchor, Workload workload, Gang gang, long storedMinimum) {
    if (workload.hasShape(Kinds.LEADER_WORKER_SET)) {
      return anchor.seat().isPerReplica()
          ? OptionalLong.empty()
          : ofWholeSet(census, workload, gang);
    }
    if (!workload.hasShape(Kinds.STATEFUL_SET)) {
      return OptionalLong.empty();
    }
    if (Gangs.at(anchor.seat().level(), workload).isEmpty()) {
      return OptionalLong.of(census.activePods());
    }
    Field status = workload.object().get("status");
    String current = status.get("currentRevision").text();
    boolean rolling =
        !current.isEmpty()
            && !(status.get("updateRevision").is(current)
                && anchor.pod().label("controller-revision-hash").is(current));
    // A member that is being replaced comes back, so the stored minimum stays within reach.
    return rolling
        ? OptionalLong.of(Math.max(storedMinimum, census.activePods()))
        : OptionalLong.empty();
  }

  /**
   * Each leader in the group stands for a replica of the size that it states. LWS never lets an
   * outdated leader through its own gate, so those behind it are left out.
   */
  private static OptionalLong ofWholeSet(Census census, Workload lws, Gang gang) {
    long size = lws.spec().get("leaderWorkerTemplate", "size").numberOr(1);
    List<Cohort> leaders = census.active(LwsAdapter.LEADER).toList();
    boolean rolling =
        leaders.stream().anyMatch(cohort -> sizeOf(cohort, size) != size)
            || isUpdating(lws.object());
    if (!rolling) {
      return OptionalLong.empty();
    }
    if (leaders.isEmpty()) {
      return OptionalLong.of(census.activePods());
    }
    boolean withWorkers =
        gang.parts().stream()
            .map(Gang.Part::podSet)
            .anyMatch(set -> set.role().equals(LwsAdapter.WORKER) && set.order().isEmpty());
    long byLeaders =
        Lists.sum(
            leaders,
            cohort ->
                (cohort.active() - cohort.awaitingLws())
                    * (withWorkers ? sizeOf(cohort, size) : 1));
    // Workers that follow their leader count once they have begun to come.
    long lateWorkers =
        withWorkers
            ? 0
            : census.active(LwsAdapter.WORKER).mapToLong(cohort -> sizeOf(cohort, size) - 1).sum();
    return OptionalLong.of(byLeaders + lateWorkers);
  }

  /**
   * LWS calls a rollout done once it reaches the partition, though old replicas remain below it.
   */
  static boolean isUpdating(Field lws) {
    Field status = lws.get("status");
    boolean partitioned =
        lws.get("spec", "rolloutStrategy", "rollingUpdateConfiguration", "partition").numberOr(0)
                > 0
            && status.get("updatedReplicas").numberOr(0) < status.get("replicas").numberOr(0);
    return partitioned
        || status.get("conditions").items().stream()
            .anyMatch(
                each -> each.get("type").is("UpdateInProgress") && each.get("status").is("True"));
  }

  private static long sizeOf(Cohort cohort, long fallback) {
    return new Count(cohort.lwsSize().orElse(fallback), FieldPath.ROOT).value();
  }
}
