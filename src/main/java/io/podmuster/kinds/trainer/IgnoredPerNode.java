package io.podmuster.kinds.trainer;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.List;

final class IgnoredPerNode extends TrainJobRule {
  IgnoredPerNode() {
    super(
        "trainjob.ignored-per-node",
        Severity.WARN,
        "resourceClaimsPerNode or resourcesPerNode has no job to land on, or the installed Trainer does not know it. The pods run without what it asks for.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    TrainerRelease release = TrainerRelease.of(subject.settings());
    Field claims = spec.get("trainer", "resourceClaimsPerNode");
    if (release.isBeforeDra() && !claims.node().isEmpty()) {
      report.add(
          claims,
          "Trainer %s does not know resourceClaimsPerNode, so the pods will run without these claims."
              .formatted(subject.settings().trainer().version()),
          "Declare the claims in the runtime, or upgrade Trainer to 2.4 and turn on its feature gate %s."
              .formatted(ClaimsNeedGate.GATE));
    }
    TrainingRuntime runtime = TrainingRuntime.of(subject.workload()).orElse(null);
    if (runtime == null || !nodeSets(subject, runtime, release).isEmpty()) {
      return;
    }
    String lacks =
        runtime.mlPolicy().isAbsent()
            ? "mlPolicy"
            : runtime.mlPolicy().get("mpi").isPresent()
                ? "job named \"node\""
                : "job labelled " + TrainingRuntime.ANCESTOR + ": trainer";
    for (String member : List.of("resourceClaimsPerNode", "resourcesPerNode")) {
      if (!spec.get("trainer", member).node().isEmpty()) {
        report.add(
            spec.get("trainer", member),
            "The runtime has no %s, so Trainer drops %s and the pods will run without it."
                .formatted(lacks, member),
            "Use a runtime that has one, or set this through spec.runtimePatches.");
      }
    }
  }
}
