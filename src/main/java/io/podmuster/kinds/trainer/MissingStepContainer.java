package io.podmuster.kinds.trainer;

import io.podmuster.json.Field;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.Map;

final class MissingStepContainer extends Rule {
  private static final Map<String, String> CONTAINER_OF_STEP =
      Map.of(
          "trainer", TrainingRuntime.NODE,
          "dataset-initializer", "dataset-initializer",
          "model-initializer", "model-initializer");

  MissingStepContainer() {
    super(
        "trainjob.missing-container",
        Severity.WARN,
        "A runtime's trainer or initializer job lacks the container that Trainer configures, so Trainer refuses the runtime or ignores the TrainJob's settings.");
  }

  @Override
  public void check(Subject subject, Report report) {
    if (TrainingRuntime.of(subject.workload()).isEmpty()) {
      return;
    }
    for (PodSet set : subject.workload().podSets()) {
      String step = set.source().get("template").label(TrainingRuntime.ANCESTOR).text();
      String needed = CONTAINER_OF_STEP.get(step);
      Field containers = set.spec().get("containers");
      if (needed != null && containers.named(needed).isEmpty()) {
        report.add(
            containers,
            "Job \"%s\" is the %s step but has no container \"%s\", so Trainer will refuse the runtime or have nowhere to put a TrainJob's settings."
                .formatted(set.role(), step, needed),
            "Name the job's main container \"" + needed + "\".");
      }
    }
  }
}
