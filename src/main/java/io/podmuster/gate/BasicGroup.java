package io.podmuster.gate;

import io.podmuster.gang.Level;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import java.util.List;

/**
 * A native PodGroup whose pods start one by one. With the feature gate WorkloadWithJob, the Job
 * controller puts the pods of a Job without {@code spec.scheduling} into one (Kubernetes 1.37,
 * pkg/controller/job/job_scheduling_manager.go), before Podmuster can give them a gang.
 */
public final class BasicGroup {
  public static final String FIX =
      "Recreate the workload with a gang policy (in a Job, spec.scheduling.schedulingPolicy.gang) in"
          + " place of the label "
          + Keys.GANG
          + ".";

  private BasicGroup() {}

  public static boolean is(Field group) {
    return group.get("spec", "schedulingPolicy", "basic").isPresent();
  }

  /** Those pods of such a group that asked for a gang. A pod that runs alone loses nothing. */
  public static List<Field> deprived(List<Field> pods) {
    List<Field> asking =
        pods.stream()
            .filter(Cohort::isActive)
            .filter(pod -> Level.of(pod).orElse(Level.EXISTING) != Level.EXISTING)
            .toList();
    return asking.size() > 1 ? asking : List.of();
  }
}
