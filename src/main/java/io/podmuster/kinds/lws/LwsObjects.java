package io.podmuster.kinds.lws;

import io.podmuster.model.Workload;
import io.podmuster.rules.namespace.OperatorObjects;
import java.util.List;

/** The claims that the StatefulSets of a LeaderWorkerSet make. */
final class LwsObjects implements OperatorObjects {
  @Override
  public List<ClaimTemplate> claimTemplates(Workload workload) {
    return workload.hasShape(Lws.LEADER_WORKER_SET)
        ? OperatorObjects.ofStatefulSet(
            workload.spec().get("leaderWorkerTemplate", "volumeClaimTemplates"), workload)
        : List.of();
  }
}
