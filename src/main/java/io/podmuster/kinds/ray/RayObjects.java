package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Workload;
import io.podmuster.rules.namespace.OperatorObjects;

/**
 * What KubeRay creates for a cluster. A RayJob or RayService names its cluster after itself, with a
 * random end.
 */
final class RayObjects implements OperatorObjects {
  @Override
  public boolean makes(Workload workload, Kind kind, String name) {
    if (!workload.is(Ray.RAY_CLUSTER)) {
      return false;
    }
    Field spec = workload.spec();
    if (kind.equals(Kinds.SERVICE_ACCOUNT)) {
      // It makes the autoscaler's account only if the head names none.
      return name.equals(workload.name())
          && new ClusterSpec(spec).autoscales()
          && spec.get("headGroupSpec", "template", "spec", "serviceAccountName").text().isEmpty();
    }
    return kind.equals(Kinds.PERSISTENT_VOLUME_CLAIM)
        && name.equals(workload.name() + "-gcs-pvc")
        && spec.get("gcsFaultToleranceOptions", "backend").is("rocksdb");
  }
}
