package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.kube.Names;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.List;

final class InvalidPartName extends TemplateRule {
  InvalidPartName() {
    super(
        "template.invalid-name",
        Severity.DENY,
        "A container, volume, scheduling gate, service account, priority class or runtime class has a name that Kubernetes refuses.");
  }

  @Override
  protected void check(Template template, Report report) {
    Field spec = template.spec();
    template.containers().forEach(container -> checkLabel("container", container, report));
    spec.get("volumes").items().forEach(volume -> checkLabel("volume", volume, report));
    for (Field gate : spec.get("schedulingGates").items()) {
      if (Values.breaks(gate.get("name"), Names::isQualifiedName)) {
        invalid("scheduling gate name", gate.get("name"), Values.LABEL_KEY, report);
      }
    }
    for (String member : List.of("serviceAccountName", "priorityClassName", "runtimeClassName")) {
      if (Values.breaks(spec.get(member), Names::isDnsSubdomain)) {
        invalid(member, spec.get(member), Values.DNS_SUBDOMAIN, report);
      }
    }
  }

  private static void checkLabel(String what, Field part, Report report) {
    Field name = part.get("name");
    if (Values.isBlank(name)) {
      report.add(name, "A " + what + " has no name" + REFUSED, "Name it.");
    } else if (Values.breaks(name, Names::isDnsLabel)) {
      invalid(what + " name", name, Values.DNS_LABEL, report);
    }
  }

  private static void invalid(String what, Field name, String form, Report report) {
    report.add(name, "\"%s\" is no valid %s%s".formatted(name.text(), what, REFUSED), form);
  }
}
