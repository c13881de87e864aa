package io.podmuster.rules.name;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import io.podmuster.workload.Workload;

final class DuplicateName extends Rule {
  DuplicateName() {
    super(
        "name.duplicate",
        Severity.DENY,
        "Two replicated jobs, worker groups or roles share a name, so their children collide.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    if (workload.hasShape(Kinds.JOB_SET)) {
      repeated(workload.spec().get("replicatedJobs"), "name", "replicated jobs", report);
    } else if (workload.hasShape(Kinds.RAY_CLUSTER)) {
      repeated(workload.spec().get("workerGroupSpecs"), "groupName", "worker groups", report);
    } else if (workload.is(Kinds.DISAGGREGATED_SET) && Values.speaksForObject(workload)) {
      repeated(workload.object().get("spec", "roles"), "name", "roles", report);
    }
  }

  private static void repeated(Field list, String member, String what, Report report) {
    for (Field name : Values.repeats(list.items(), member)) {
      report.add(
          name,
          "Two %s are named \"%s\", so the operator cannot tell their pods apart."
              .formatted(what, name.text()),
          "Rename or remove one of them.");
    }
  }
}
