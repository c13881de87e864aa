package io.podmuster.rules.offload;

import io.podmuster.gang.Membership;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.workload.KubeflowAdapters;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.RayAdapter;
import io.podmuster.workload.Workload;
import java.util.ArrayList;
import java.util.List;

/** Which pods of a workload are sent to a site. */
public final class OffloadedPods {
  private OffloadedPods() {}

  /** The pod sets whose templates name an endpoint. Together they are one group. */
  public static List<PodSet> of(Workload workload) {
    List<PodSet> sets = new ArrayList<>(0);
    for (PodSet set : workload.podSets()) {
      if (endpoint(set).isPresent()) {
        sets.add(set);
      }
    }
    return sets;
  }

  /** The field in which a plain pod states the size of its group. */
  public static Field statedSize(Field pod) {
    return pod.annotation(KueueKeys.POD_GROUP_TOTAL_COUNT).or(pod.annotation(Keys.MIN_COUNT));
  }

  /** Whether pods of this role drive the others, which they find by names in the cluster's DNS. */
  public static boolean needsLauncher(Kind shape, String role) {
    return shape.equals(Kinds.RAY_CLUSTER)
        ? role.equals(RayAdapter.HEAD)
        : role.equals(KubeflowAdapters.LAUNCHER)
            && (shape.equals(Kinds.MPI_JOB) || shape.equals(Kinds.JOB_SET));
  }

  static Field endpoint(PodSet set) {
    return set.template().label(Keys.OFFLOAD);
  }

  /** A lone pod is judged as a member of the workload that its labels and owner show. */
  static Kind shape(Workload workload) {
    return workload.is(Kinds.POD)
        ? Membership.of(workload.object()).map(Membership::shape).orElse(Kinds.POD)
        : workload.shape();
  }
}
