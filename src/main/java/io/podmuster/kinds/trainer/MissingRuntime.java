package io.podmuster.kinds.trainer;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.model.Workload;
import io.podmuster.rules.Effect;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

final class MissingRuntime extends TrainJobRule {
  MissingRuntime() {
    super(
        "trainjob.missing-runtime",
        Severity.WARN,
        "The runtime that a TrainJob names does not exist, so Trainer cannot build its pods. The kind defaults to ClusterTrainingRuntime.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    Workload trainJob = subject.workload();
    // One that has started runs from its snapshot, and no longer needs the runtime.
    if (TrainingRuntime.of(trainJob).isPresent()
        || !trainJob.object().get("status").node().isEmpty()) {
      return;
    }
    Field reference = spec.get("runtimeRef");
    String name = reference.get("name").text();
    Kind kind = TrainingRuntime.kindFor(trainJob.object()).orElse(null);
    if (kind == null || name.isEmpty()) {
      report.add(
          reference,
          "The runtimeRef names no runtime of Trainer's, so Trainer cannot build the pods.",
          "Name a ClusterTrainingRuntime or TrainingRuntime of group trainer.kubeflow.org.");
      return;
    }
    if (!subject.lookup(kind, name).isAbsent()) {
      return;
    }
    Kind other = kind.namespaced() ? Trainer.CLUSTER_TRAINING_RUNTIME : Trainer.TRAINING_RUNTIME;
    report.add(
        reference,
        "There is no %s \"%s\"%s, so Trainer cannot build the pods."
            .formatted(
                kind, name, kind.namespaced() ? " in namespace " + trainJob.namespace() : ""),
        subject.lookup(other, name).found().isPresent()
            ? "Set runtimeRef.kind to " + other + ": there is one of that name."
            : NearNames.didYouMean(name, kind, subject)
                + "Create the runtime first, or name one that exists.");
  }

  @Override
  public Effect effect() {
    return Effect.STOPS_UNPLACED_PODS;
  }
}
