package io.podmuster.rules.template;

import io.podmuster.kube.DryRun;
import io.podmuster.model.CompletedTemplates;
import io.podmuster.model.Trait;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class RefusedByApiServer extends Rule {
  private static final Pattern NOT_FOUND = Pattern.compile("Not found: \"(.*)\"");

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
        if (blamesSoundMount(completed, cause)) {
          continue;
        }
        report
            .doubtfulUnless(subject.workload().definition().has(Trait.KNOWN_TEMPLATES))
            .add(
                completed.locate(cause.field()),
                "The API server will refuse every pod of this template: " + cause.message() + ".",
                "Correct the field as the API server says.");
      }
    }
  }

  /** The API server forgets a volume that has a fault, and then misses it at every mount. */
  private static boolean blamesSoundMount(
      CompletedTemplates.Completed completed, DryRun.Cause cause) {
    Matcher missed = NOT_FOUND.matcher(cause.message());
    return cause.field().contains("].volume")
        && missed.matches()
        && Values.names(completed.original().get("spec", "volumes")).contains(missed.group(1));
  }
}
