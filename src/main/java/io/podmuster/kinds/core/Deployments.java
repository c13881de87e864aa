package io.podmuster.kinds.core;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Gang;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.Membership;
import io.podmuster.model.OwnerChain;
import io.podmuster.model.PodSet;
import io.podmuster.model.Position;
import io.podmuster.model.Resizing;
import io.podmuster.model.Roles;
import io.podmuster.model.RunningGroup;
import io.podmuster.model.Submission;
import io.podmuster.model.Supplies;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Deployment. Each of its ReplicaSets has a group. */
final class Deployments implements Resizing {
  private static final String REVISION = "deployment.kubernetes.io/revision";

  private static final FieldTypes TYPES =
      FieldTypes.ANY.describing(
          "Deployment",
          """
      Deployment metadata:Meta spec.template:Pod spec.replicas:int32
      Deployment spec.selector.matchLabels:{string} spec.strategy.rollingUpdate:Rolling
      """);

  static final WorkloadKind DEPLOYMENT =
      Core.kind(Kinds.DEPLOYMENT, Deployments::adapt)
          .with(
              Trait.VALIDATES_TEMPLATES, Trait.GROUP_PER_REVISION, Trait.NAMED_THROUGH_REPLICA_SET)
          .withShortNames("deploy")
          .withScale("/spec/replicas")
          .withFieldTypes(TYPES)
          .withDefaults(Core::fillReplicated)
          .withLifecycle(Lifecycle.USUAL.runningWhen(Core::hasAllReplicas))
          .withChildren(Kinds.REPLICA_SET)
          .withPods(Deployments::identify)
          .withResizing(new Deployments())
          .withKueueHold(WorkloadKind.KueueHold.GATES_PODS_SINGLY);

  private static List<Workload> adapt(Submission submission) {
    Field deployment = submission.object();
    return List.of(
        submission.workload(
            List.of(
                PodSet.replicatedBy(deployment)
                    .withNumbering(PodSet.Numbering.NONE)
                    .withController(deployment)
                    .withSupplies(Supplies.restart(Supplies.Restart.ALWAYS))
                    .withOrder(RollingUpdate.of(deployment).map(RollingUpdate::order)))));
  }

  private static Optional<Membership> identify(WorkloadKind kind, Field pod) {
    Field replicaSet = Meta.controller(pod);
    if (!Kinds.REPLICA_SET.describes(replicaSet) || pod.label(Pods.TEMPLATE_HASH).isAbsent()) {
      return Optional.empty();
    }
    String hash = pod.label(Pods.TEMPLATE_HASH).text();
    String name = replicaSet.get("name").text();
    String deployment =
        name.endsWith("-" + hash) ? name.substring(0, name.length() - hash.length() - 1) : name;
    return Optional.of(
        Membership.of(kind, deployment, Roles.MAIN, Position.NONE)
            .withIncarnation(replicaSet.get("uid").text())
            .withRevision(hash));
  }

  /** An old ReplicaSet only ever shrinks. */
  @Override
  public long mostAwaited(RunningGroup group, Gang.Part part, long minCount) {
    OwnerChain owners = group.owners();
    if (owners.links().isEmpty()) {
      return Long.MAX_VALUE;
    }
    Field deployment = owners.runner();
    Field replicaSet = owners.nearest().get("spec");
    long replicas = replicaSet.get("replicas").numberOr(1);
    OptionalLong startSize = group.startSize(part.podSet().role());
    if (!isSameTemplate(replicaSet.get("template"), deployment.get("spec", "template"))) {
      return Math.min(replicas, startSize.orElse(replicas));
    }
    Field status = deployment.get("status");
    long pods = status.get("replicas").numberOr(0);
    boolean besideOldPods = pods > status.get("updatedReplicas").numberOr(0);
    if (!besideOldPods
        && status.get("observedGeneration").numberOr(0)
            < deployment.get("metadata", "generation").numberOr(0)) {
      // The status is from before the last edit, which may have been a rollout or just a scaling.
      if (startSize.isPresent()) {
        return startSize.getAsLong();
      }
      besideOldPods = pods > 0 && !owners.nearest().annotation(REVISION).is("1");
    }
    // On a full cluster a step has only the room of the old pods that it removes, and less if those
    // were smaller or had no node. So new pods start singly unless the user or the step says more.
    long step =
        (besideOldPods ? RollingUpdate.of(deployment) : Optional.<RollingUpdate>empty())
            .map(RollingUpdate::placedTogether)
            .filter(together -> together < part.pods())
            .map(together -> minCount > 0 ? together : 1)
            .orElse(Long.MAX_VALUE);
    return deployment.get("spec", "paused").isTrue() ? Math.min(step, replicas) : step;
  }

  /** The Deployment controller's own test, which no status can lag behind. */
  private static boolean isSameTemplate(Field replicaSet, Field deployment) {
    Map<String, String> labels = Meta.labels(replicaSet);
    labels.remove(Pods.TEMPLATE_HASH);
    return labels.equals(Meta.labels(deployment))
        && replicaSet.get("spec").node().equals(deployment.get("spec").node())
        && replicaSet
            .get("metadata", "annotations")
            .node()
            .equals(deployment.get("metadata", "annotations").node());
  }
}
