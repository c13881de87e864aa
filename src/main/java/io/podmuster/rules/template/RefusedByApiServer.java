package io.podmuster.rules.template;

import io.podmuster.kube.DryRun;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import io.podmuster.workload.CompletedTemplates;

final class RefusedByApiServer extends Rule {
  RefusedByApiServer() {
    super(
        "template.refused-by-api-server",
        Severity.DENY,
        "The API server refuses a pod template in a dry run, so no pod will be made from it. Only podmuster check --cluster asks.");
  }

  @Override
  public void check(Subject subject, Report report) {
    DryRun dryRun = subject.cluster().dryRun().orElse(null);
    if (dryRun == null) {
      return;
    }
    for (CompletedTemplates.Completed completed : CompletedTemplates.of(subject.workload())) {
      for (DryRun.Cause cause :
          dryRun.refusals(subject.workload().namespace(), completed.template())) {
        report.add(
            completed.locate(cause.field()),
            "The API server will refuse every pod of this template: " + cause.message() + ".",
            "Correct the field as the API server says.");
      }
    }
  }
}
