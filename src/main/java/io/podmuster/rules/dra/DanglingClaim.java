package io.podmuster.rules.dra;

import io.podmuster.json.Field;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.Set;

final class DanglingClaim extends TemplateRule {
  DanglingClaim() {
    super(
        "dra.dangling-claim",
        Severity.DENY,
        "A container uses a claim that its pod does not declare, so Kubernetes refuses every such pod.");
  }

  @Override
  protected void check(Template template, Report report) {
    Set<String> declared = Values.names(template.spec().get("resourceClaims"));
    for (Field container : template.containers()) {
      for (Field use : ClaimRule.uses(container)) {
        String name = use.get("name").text();
        if (!name.isEmpty() && !declared.contains(name)) {
          report.add(
              use.get("name"),
              "%s uses claim \"%s\", which its pod does not declare%s"
                  .formatted(Template.describe(container), name, REFUSED),
              NearNames.didYouMean(name, declared)
                  + "Add \"%s\" to the pod's spec.resourceClaims, or remove it from the container."
                      .formatted(name));
        }
      }
    }
  }
}
