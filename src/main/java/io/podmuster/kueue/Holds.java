package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.workload.Workload;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How Kueue holds a workload back, and what the object shows of that. */
public final class Holds {
  public static final String ADMISSION_GATE = KueueKeys.PREFIX + "admission";
  public static final String GATED_BY = KueueKeys.PREFIX + "admission-gated-by";
  private static final String MANAGED = KueueKeys.PREFIX + "managed";
  private static final String SUSPENDING_PARENT = KueueKeys.PREFIX + "pod-suspending-parent";
  private static final Set<Kind> SUSPENDABLE =
      Set.of(
          Kinds.JOB,
          Kinds.JOB_SET,
          Kinds.TRAIN_JOB,
          Kinds.MPI_JOB,
          Kinds.PYTORCH_JOB,
          Kinds.RAY_CLUSTER,
          Kinds.RAY_JOB,
          Kinds.RAY_SERVICE);
  private static final Set<Kind> GATED_THROUGH_TEMPLATES =
      Set.of(Kinds.DEPLOYMENT, Kinds.STATEFUL_SET, Kinds.LEADER_WORKER_SET);

  private Holds() {}

  /** Whether Kueue holds this kind back by suspending it. */
  public static boolean isSuspendable(Workload workload) {
    return SUSPENDABLE.contains(workload.kind());
  }

  /** Whether the object is suspended, or shows that Kueue gates its pods. */
  public static boolean isHeld(Workload workload) {
    return suspension(workload.object()).isPresent()
        || Pods.hasGate(workload.object(), ADMISSION_GATE)
        || (GATED_THROUGH_TEMPLATES.contains(workload.kind())
            && workload.templates().stream()
                .anyMatch(template -> template.annotation(SUSPENDING_PARENT).isPresent()));
  }

  /** The field that suspends an object, if one does. */
  public static Optional<Field> suspension(Field object) {
    Field spec = object.get("spec");
    return Stream.of(spec, spec.get("runPolicy"), spec.get("rayClusterConfig"))
        .map(each -> each.get("suspend"))
        .filter(Field::isTrue)
        .findFirst();
  }

  /** Whether a stored workload has left the queue behind, so that the queue's state is moot. */
  public static boolean isPastAdmission(Workload workload) {
    Field object = workload.object();
    if (Meta.resourceVersion(object).isEmpty()) {
      return false;
    }
    return workload.is(Kinds.POD)
        ? Pods.isFinished(object)
            || Pods.hasNode(object)
            || (object.label(MANAGED).isPresent() && !Pods.hasGate(object, ADMISSION_GATE))
        : SUSPENDABLE.contains(workload.kind()) && suspension(object).isEmpty();
  }

  /**
   * Whether an object is being created and has passed Kueue's webhook untouched. Only there does an
   * object have a uid but no resource version.
   */
  public static boolean wasPassedOver(Workload workload) {
    Field object = workload.object();
    if (Meta.uid(object).isEmpty()
        || !Meta.resourceVersion(object).isEmpty()
        || Meta.controller(object).isPresent()) {
      return false;
    }
    if (workload.is(Kinds.POD)) {
      return !Pods.hasGate(object, ADMISSION_GATE);
    }
    if (GATED_THROUGH_TEMPLATES.contains(workload.kind())) {
      return workload.queue().isPresent()
          && workload.templates().stream()
              .allMatch(template -> template.annotation(SUSPENDING_PARENT).isAbsent());
    }
    return SUSPENDABLE.contains(workload.kind()) && suspension(object).isEmpty();
  }
}
