package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.kube.Pods;
import io.podmuster.model.Supplies;
import io.podmuster.rules.DoubtfulReport;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.Set;

final class MissingVolume extends TemplateRule {

  MissingVolume() {
    super(
        "template.missing-volume",
        Severity.DENY,
        "A container mounts a volume that neither its pod nor the operator provides. It is a warning if the template asks a webhook for an injection.");
  }

  @Override
  protected void check(Template template, Report report) {
    if (template.isRuntime()) {
      return;
    }

    Set<String> declared = Values.names(template.spec().get("volumes"));
    Report faults = null;
    for (Field container : template.containers()) {
      for (Field use : Pods.volumeUses(container)) {
        String name = use.get("name").text();
        if (name.isEmpty() || declared.contains(name) || template.set().supplies().adds(name)) {
          continue;
        }
        if (faults == null) {
          faults = DoubtfulReport.when(Supplies.asksForInjection(template.pod()), report);
        }
        faults.add(
            use.get("name"),
            "%s mounts volume \"%s\", which its pod does not declare%s"
                .formatted(Template.describe(container), name, REFUSED),
            NearNames.didYouMean(name, declared)
                + "Add \"%s\" to the pod's spec.volumes, or remove the mount.".formatted(name));
      }
    }
  }
}
