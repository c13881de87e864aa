package io.podmuster.kinds.lws;

import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

final class SeveralLevels extends Rule {
  SeveralLevels() {
    super(
        "lws.scheduling-levels",
        Severity.DENY,
        "spec.scheduling is set at more than one level, so it is not clear which pods form a PodGroup, and LeaderWorkerSet makes none.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Scheduling.of(subject.workload())
        .filter(scheduling -> scheduling.levels().size() > 1)
        .ifPresent(
            scheduling ->
                report.add(
                    scheduling.field(),
                    "Scheduling is set at the %s levels, but a pod can be in only one PodGroup, so LeaderWorkerSet will start no pods."
                        .formatted(String.join(" and ", scheduling.levels())),
                    "Keep one level: the top fields for one group of all replicas, replica for a group per replica, or replica.leader and replica.worker for a group per role."));
  }
}
