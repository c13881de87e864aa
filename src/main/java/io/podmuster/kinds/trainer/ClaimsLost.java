package io.podmuster.kinds.trainer;

import io.podmuster.json.Field;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.Set;
import java.util.TreeSet;

final class ClaimsLost extends TrainJobRule {
  ClaimsLost() {
    super(
        "trainjob.claims-lost",
        Severity.WARN,
        "Before 2.4, Trainer drops the claims of the node container when a TrainJob sets resourcesPerNode. Setting trainer.version to 2.4 or later silences this.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    Field resources = spec.get("trainer", "resourcesPerNode");
    TrainerRelease release = TrainerRelease.of(subject.settings());
    TrainingRuntime runtime = TrainingRuntime.of(subject.workload()).orElse(null);
    // Only 2.4 has resourceClaimsPerNode, so a TrainJob that uses it is written for 2.4.
    boolean kept =
        release == TrainerRelease.WITH_DRA
            || (release == TrainerRelease.UNKNOWN
                && spec.get("trainer", "resourceClaimsPerNode").isPresent());
    if (resources.isAbsent() || runtime == null || kept) {
      return;
    }
    Set<String> lost = new TreeSet<>();
    for (PodSet set : nodeSets(subject, runtime, TrainerRelease.BEFORE_DRA)) {
      Field node = set.spec().get("containers").named(TrainingRuntime.NODE).orElse(Field.ABSENT);
      lost.addAll(Values.names(node.get("resources", "claims")));
    }
    if (!lost.isEmpty()) {
      report.add(
          resources,
          "Trainer before 2.4 rebuilds the resources of container \"node\" from resourcesPerNode and loses its claims (%s), so the pod holds devices that it cannot see."
              .formatted(String.join(", ", lost)),
          release.isBeforeDra()
              ? "Put the requests and limits into the runtime, or upgrade Trainer to 2.4."
              : "Put the requests and limits into the runtime. If Trainer is 2.4 or later, say so in Podmuster's setting trainer.version.");
    }
  }
}
