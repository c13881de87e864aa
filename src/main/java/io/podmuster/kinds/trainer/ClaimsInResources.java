package io.podmuster.kinds.trainer;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

final class ClaimsInResources extends TrainJobRule {
  ClaimsInResources() {
    super(
        "trainjob.claims-in-resources",
        Severity.DENY,
        "resourcesPerNode lists claims. Trainer 2.4 refuses that, and earlier releases accept it but never pass it to the pods.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    Field claims = spec.get("trainer", "resourcesPerNode", "claims");
    if (!claims.items().isEmpty()) {
      report.add(
          claims,
          "Claims in resourcesPerNode never reach the pods.",
          "Use spec.trainer.resourceClaimsPerNode (Trainer 2.4 with the feature gate %s), or declare the claims in the runtime."
              .formatted(ClaimsNeedGate.GATE));
    }
  }
}
