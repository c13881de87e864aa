package io.podmuster.kinds.core;

import io.podmuster.kube.Kinds;
import io.podmuster.model.Workload;
import io.podmuster.rules.namespace.OperatorObjects;
import java.util.List;

/** The claims that a StatefulSet makes. */
final class StatefulSetObjects implements OperatorObjects {
  @Override
  public List<ClaimTemplate> claimTemplates(Workload workload) {
    return workload.hasShape(Kinds.STATEFUL_SET)
        ? OperatorObjects.ofStatefulSet(workload.spec().get("volumeClaimTemplates"), workload)
        : List.of();
  }
}
