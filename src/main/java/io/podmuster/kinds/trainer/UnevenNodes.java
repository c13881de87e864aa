package io.podmuster.kinds.trainer;

import io.podmuster.json.Field;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

final class UnevenNodes extends TrainJobRule {
  UnevenNodes() {
    super(
        "trainjob.uneven-nodes",
        Severity.WARN,
        "numNodes does not divide among the replicas of the runtime's trainer job, which Trainer 2.4 refuses.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    Field nodes = spec.get("trainer", "numNodes");
    for (PodSet set : subject.workload().podSets()) {
      long jobs = set.replicas().value();
      if (jobs > 1 && TrainingRuntime.isTrainerJob(set.source()) && nodes.numberOr(0) % jobs != 0) {
        report.add(
            nodes,
            "%d nodes do not divide among the %d replicas of job \"%s\", so Trainer will refuse the TrainJob."
                .formatted(nodes.numberOr(0), jobs, set.role()),
            "Use a multiple of " + jobs + ".");
      }
    }
  }
}
