package io.podmuster.rules.gang;

import io.podmuster.gang.Level;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import io.podmuster.workload.Workload;

final class TwoMechanisms extends Rule {
  TwoMechanisms() {
    super(
        "gang.two-mechanisms",
        Severity.DENY,
        "Podmuster is asked to make the PodGroup, and so is something else. A pod can be in only one group.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    Field scheduling = workload.spec().get("scheduling");
    if (workload.hasShape(Kinds.LEADER_WORKER_SET)
        && scheduling.isPresent()
        && workload.templates().stream()
            .anyMatch(template -> Level.of(template).orElse(Level.EXISTING) != Level.EXISTING)) {
      report.add(
          scheduling,
          "Both spec.scheduling and the label podmuster.io/gang ask for PodGroups, but a pod can be in only one.",
          "Remove one of them, or set the label to \"existing\".");
    }
  }
}
