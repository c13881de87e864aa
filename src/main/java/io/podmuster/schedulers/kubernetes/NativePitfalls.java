package io.podmuster.schedulers.kubernetes;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.model.Pitfalls;
import java.util.Optional;

/** How Kubernetes' own PodGroups fail without an error. */
final class NativePitfalls implements Pitfalls {
  /**
   * The field cannot be set later (k8s.io/api v0.37.2, core/v1/types.go), and the scheduler would
   * start such a pod alone.
   */
  private static final DroppedField SCHEDULING_GROUP =
      new DroppedField(
          "spec.schedulingGroup",
          "The API server drops spec.schedulingGroup unless its feature gate GenericWorkload is on.",
          "Podmuster will hold the pods, and those made while the feature gate GenericWorkload is off must be recreated",
          "Recreate the pods once the API server runs with the feature gate GenericWorkload (Kubernetes 1.36 or later), or name another gang scheduler in spec.schedulerName.");

  private static final NoGang BASIC =
      new NoGang(
          "whose policy is basic",
          "Recreate the workload with a gang policy (in a Job, spec.scheduling.schedulingPolicy.gang) in place of the label "
              + Keys.GANG
              + ".");

  @Override
  public Optional<DroppedField> droppedField() {
    return Optional.of(SCHEDULING_GROUP);
  }

  /**
   * With the feature gate WorkloadWithJob, the Job controller puts the pods of a Job without {@code
   * spec.scheduling} into a basic group before Podmuster can give them a gang (Kubernetes 1.37,
   * pkg/controller/job/job_scheduling_manager.go).
   */
  @Override
  public Optional<NoGang> noGang(Field podGroup) {
    return podGroup.get("spec", "schedulingPolicy", "basic").isPresent()
        ? Optional.of(BASIC)
        : Optional.empty();
  }

  @Override
  public boolean fixesMinimum(String version) {
    return version.equals(Native.FIRST_VERSION);
  }

  @Override
  public Optional<String> protection() {
    return Optional.of("scheduling.k8s.io/podgroup-protection");
  }

  /**
   * From Kubernetes 1.37 (runPreEnqueuePlugins in pkg/scheduler/backend/queue/scheduling_queue.go).
   */
  @Override
  public boolean waitsForGatedPods(String version) {
    return !version.equals(Native.FIRST_VERSION);
  }
}
