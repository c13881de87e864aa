package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Doubt;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import io.podmuster.workload.Operators;
import java.util.Set;

final class MissingVolume extends TemplateRule {
  private record Supplied(Set<String> volumes) {}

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
    Subject subject = template.subject();
    Set<String> declared = Values.names(template.spec().get("volumes"));
    Report faults = null;
    for (Field container : template.containers()) {
      for (Field use : Pods.volumeUses(container)) {
        String name = use.get("name").text();
        if (name.isEmpty()
            || declared.contains(name)
            || (supplied(subject).contains(name)
                && !Operators.withholds(name, template.workload(), template.set()))) {
          continue;
        }
        if (faults == null) {
          faults = Doubt.when(Operators.asksForInjection(template.pod()), report);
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

  private static Set<String> supplied(Subject subject) {
    return subject
        .derive(Supplied.class, each -> new Supplied(Operators.volumes(each.workload())))
        .volumes();
  }
}
