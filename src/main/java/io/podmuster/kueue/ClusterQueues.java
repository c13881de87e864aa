package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.model.Workload;
import java.util.List;
import java.util.Optional;

/** Finds a workload's ClusterQueue, and what that hands over to other controllers. */
public final class ClusterQueues {
  private static final String MULTI_KUEUE = KueueKeys.PREFIX + "multikueue";

  private ClusterQueues() {}

  /**
   * Kueue gives a workload that names no queue the LocalQueue called "default", if there is one.
   */
  public static Optional<Field> of(Workload workload, ClusterView cluster) {
    return cluster
        .get(Kinds.LOCAL_QUEUE, workload.namespace(), Demand.queueOf(workload).textOr("default"))
        .found()
        .flatMap(
            local ->
                cluster
                    .get(Kinds.CLUSTER_QUEUE, "", local.get("spec", "clusterQueue").text())
                    .found());
  }

  /** Whether one of the queue's admission checks is this controller's, or cannot be read. */
  public static boolean mayUseCheck(Field clusterQueue, String controller, ClusterView cluster) {
    Field spec = clusterQueue.get("spec");
    List<String> checks =
        Lists.concat(
            Lists.map(spec.get("admissionChecks").items(), Field::text),
            Lists.map(
                spec.get("admissionChecksStrategy", "admissionChecks").items(),
                check -> check.get("name").text()));
    return Lists.any(
        checks,
        name ->
            cluster
                .get(Kinds.ADMISSION_CHECK, "", name)
                .found()
                .map(check -> check.get("spec", "controllerName").is(controller))
                .orElse(true));
  }

  /**
   * Whether the pods may be made in another cluster, so that neither nodes nor the namespace here
   * say anything about them.
   */
  public static boolean mayRunElsewhere(Workload workload, ClusterView cluster) {
    return workload.isManagedByAnother()
        || of(workload, cluster)
            .filter(queue -> mayUseCheck(queue, MULTI_KUEUE, cluster))
            .isPresent();
  }
}
