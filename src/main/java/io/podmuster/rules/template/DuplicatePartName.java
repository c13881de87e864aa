package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.List;

final class DuplicatePartName extends TemplateRule {
  DuplicatePartName() {
    super(
        "template.duplicate-name",
        Severity.DENY,
        "Two containers, volumes or scheduling gates of one pod, or two ports of one container, share a name. Init containers count as containers.");
  }

  @Override
  protected void check(Template template, Report report) {
    repeated("containers", template.containers(), report);
    repeated("volumes", template.spec().get("volumes").items(), report);
    repeated("scheduling gates", template.spec().get("schedulingGates").items(), report);
    for (Field container : template.containers()) {
      repeated("ports", container.get("ports").items(), report);
    }
  }

  private static void repeated(String what, List<Field> parts, Report report) {
    for (Field name : Values.repeats(parts, "name")) {
      report.add(
          name,
          "Two %s are named \"%s\"%s".formatted(what, name.text(), REFUSED),
          "Rename or remove one of them.");
    }
  }
}
