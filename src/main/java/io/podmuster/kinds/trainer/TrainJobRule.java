package io.podmuster.kinds.trainer;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.List;

/** A rule about TrainJobs alone. */
abstract class TrainJobRule extends Rule {
  TrainJobRule(String id, Severity severity, String summary) {
    super(id, severity, summary);
  }

  @Override
  public final void check(Subject subject, Report report) {
    if (subject.workload().is(Trainer.TRAIN_JOB)) {
      check(subject, subject.workload().object().get("spec"), report);
    }
  }

  /**
   * @param spec the TrainJob's own spec, not that of its JobSet
   */
  abstract void check(Subject subject, Field spec, Report report);

  /** The pod sets that the per-node fields of {@code spec.trainer} apply to. */
  static List<PodSet> nodeSets(Subject subject, TrainingRuntime runtime, TrainerRelease release) {
    return Lists.filter(
        subject.workload().podSets(), set -> runtime.runsNodes(set.source(), release));
  }
}
