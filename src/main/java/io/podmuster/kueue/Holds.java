package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;

/** How Kueue holds a workload back, and what the object shows of that. */
public final class Holds {
  public static final String ADMISSION_GATE = KueueKeys.PREFIX + "admission";
  public static final String GATED_BY = KueueKeys.PREFIX + "admission-gated-by";
  private static final String MANAGED = KueueKeys.PREFIX + "managed";
  private static final String SUSPENDING_PARENT = KueueKeys.PREFIX + "pod-suspending-parent";

  private Holds() {}

  /** Whether Kueue holds this kind back by suspending it. */
  public static boolean isSuspendable(Workload workload) {
    return workload.definition().kueueHold() == WorkloadKind.KueueHold.SUSPENDS;
  }

  private static boolean isSuspended(Workload workload) {
    return workload.definition().lifecycle().suspension(workload.object()).isPresent();
  }

  /** Whether the object is suspended, or shows that Kueue gates its pods. */
  public static boolean isHeld(Workload workload) {
    return isSuspended(workload)
        || Pods.hasGate(workload.object(), ADMISSION_GATE)
        || (workload.definition().kueueHold().gatesPods()
            && workload.templates().stream()
                .anyMatch(template -> template.annotation(SUSPENDING_PARENT).isPresent()));
  }

  /** Whether a stored workload has left the queue behind, so that the queue's state is moot. */
  public static boolean isPastAdmission(Workload workload) {
    Field object = workload.object();
    if (!Meta.isStored(object)) {
      return false;
    }
    return workload.is(Kinds.POD)
        ? Pods.isFinished(object)
            || Pods.hasNode(object)
            || (object.label(MANAGED).isPresent() && !Pods.hasGate(object, ADMISSION_GATE))
        : isSuspendable(workload) && !isSuspended(workload);
  }

  /**
   * Whether an object is being created and has passed Kueue's webhook untouched. Only there does an
   * object have a uid but no resource version.
   */
  public static boolean wasPassedOver(Workload workload) {
    Field object = workload.object();
    if (Meta.uid(object).isEmpty()
        || Meta.isStored(object)
        || Meta.controller(object).isPresent()) {
      return false;
    }
    if (workload.is(Kinds.POD)) {
      return !Pods.hasGate(object, ADMISSION_GATE);
    }
    if (workload.definition().kueueHold().gatesPods()) {
      return workload.queue().isPresent()
          && workload.templates().stream()
              .allMatch(template -> template.annotation(SUSPENDING_PARENT).isAbsent());
    }
    return isSuspendable(workload) && !isSuspended(workload);
  }
}
