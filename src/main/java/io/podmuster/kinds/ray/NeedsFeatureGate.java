package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

final class NeedsFeatureGate extends RayRule {
  NeedsFeatureGate() {
    super(
        "ray.needs-feature-gate",
        Severity.WARN,
        "A Ray cluster uses a field whose feature gate is off by default in KubeRay 1.7, which then makes no pod. Turn this rule off where the gates are on.");
  }

  @Override
  void check(Subject subject, ClusterSpec cluster, Faults faults) {
    Field spec = cluster.spec();
    needs(spec.get("historyServerOptions"), "RayClusterHistoryServer", faults);
    needs(spec.get("networkPolicy"), "RayClusterNetworkPolicy", faults);
    needs(spec.get("tlsOptions"), "RayClusterMTLS", faults);
    Field backend = spec.get("gcsFaultToleranceOptions", "backend");
    if (backend.is("rocksdb")) {
      needs(backend, "GCSFaultToleranceEmbeddedStorage", faults);
    }
  }

  private static void needs(Field field, String gate, Faults faults) {
    if (field.isPresent()) {
      faults
          .report()
          .add(
              field,
              "Unless its feature gate %s is on, which it is not by default, %s."
                  .formatted(gate, faults.outcome()),
              "Ask an administrator whether the gate is on, or remove the field.");
    }
  }

  @Override
  public boolean isConfirmedBy(String eventReason) {
    return isRefusal(eventReason);
  }
}
