package io.podmuster.kinds.core;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Defaults;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Names;
import io.podmuster.kube.Ordinals;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Gang;
import io.podmuster.model.Gangs;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.Membership;
import io.podmuster.model.NameLimit;
import io.podmuster.model.PodSet;
import io.podmuster.model.Position;
import io.podmuster.model.Resizing;
import io.podmuster.model.Roles;
import io.podmuster.model.RunningGroup;
import io.podmuster.model.StartOrder;
import io.podmuster.model.Submission;
import io.podmuster.model.Supplies;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** StatefulSet. It replaces one pod at a time, so its one group spans revisions. */
public final class StatefulSets implements Resizing {
  /** A StatefulSet labels its pods with its name, a dash and a hash of up to ten characters. */
  private static final int LONGEST_NAME = Names.MAX_LABEL - 11;

  private static final FieldTypes TYPES =
      FieldTypes.ANY.describing(
          "StatefulSet",
          """
      StatefulSet metadata:Meta spec.template:Pod spec.replicas:int32 spec.volumeClaimTemplates:[Any]
      StatefulSet spec.selector.matchLabels:{string} spec.podManagementPolicy:string
      """);

  static final WorkloadKind STATEFUL_SET =
      Core.kind(Kinds.STATEFUL_SET, StatefulSets::adapt)
          .withShortNames("sts")
          .withScale("/spec/replicas")
          .withFieldTypes(TYPES)
          .withDefaults(StatefulSets::fillDefaults)
          .withNameLimits(workload -> List.of(nameLimit(0)))
          .withLifecycle(Lifecycle.USUAL.runningWhen(Core::hasAllReplicas))
          .withPods(StatefulSets::identify)
          .withResizing(new StatefulSets())
          .withKueueHold(WorkloadKind.KueueHold.GATES_PODS_TOGETHER);

  private StatefulSets() {}

  private static List<Workload> adapt(Submission submission) {
    Field object = submission.object();
    Field spec = object.get("spec");
    Field policy = spec.get("podManagementPolicy");
    Optional<StartOrder> order =
        policy.is("Parallel")
            ? Optional.empty()
            : Optional.of(
                StartOrder.limitedTo(
                    1,
                    policy.path(),
                    "under OrderedReady each pod is created only once the one before is ready",
                    "Set podManagementPolicy to Parallel."));
    PodSet pods =
        PodSet.replicatedBy(object)
            .withController(object)
            .withOrder(order)
            .withFirstIndex(spec.get("ordinals", "start").numberOr(0))
            .withSupplies(
                Supplies.restart(Supplies.Restart.ALWAYS)
                    .withClaimTemplates(spec.get("volumeClaimTemplates")));
    return List.of(submission.workload(List.of(pods)).naming(Workload.NameUse.HOSTS));
  }

  private static Optional<Membership> identify(WorkloadKind kind, Field pod) {
    return kind.controllerOf(pod)
        .map(
            set ->
                Membership.ownedBy(
                    kind, set, Roles.MAIN, Position.ordinal(Ordinals.of(Meta.name(pod)))));
  }

  /** The limit on a name that names a StatefulSet once so many characters are appended. */
  public static NameLimit nameLimit(int appended) {
    return NameLimit.of(
        LONGEST_NAME - appended,
        "a StatefulSet labels its pods with its own name and a hash, and Kubernetes refuses the pods when that passes 63 characters");
  }

  private static void fillDefaults(ObjectNode set) {
    Core.fillReplicated(set);
    Defaults.fill(set, "spec.podManagementPolicy", "OrderedReady");
  }

  /** Pods that are made in order each wait for the one before. */
  @Override
  public OptionalLong begun(RunningGroup group, Gang.Part part) {
    return OptionalLong.of(part.firstWave());
  }

  @Override
  public OptionalLong ceiling(RunningGroup group, Workload workload, Gang gang) {
    if (Gangs.at(group.level(), workload).isEmpty()) {
      return OptionalLong.of(group.pods());
    }
    Field status = workload.object().get("status");
    String current = status.get("currentRevision").text();
    boolean rolling =
        !current.isEmpty()
            && !(status.get("updateRevision").is(current)
                && group.pod().label("controller-revision-hash").is(current));
    // A member that is being replaced comes back, so the stored minimum stays within reach.
    return rolling
        ? OptionalLong.of(Math.max(group.storedMinimum(), group.pods()))
        : OptionalLong.empty();
  }
}
