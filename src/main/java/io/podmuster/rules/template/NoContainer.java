package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.settings.Severity;

final class NoContainer extends TemplateRule {
  NoContainer() {
    super(
        "template.no-container",
        Severity.DENY,
        "A pod template has no container, often because of wrong indentation. Kubernetes refuses every such pod.");
  }

  @Override
  protected void check(Template template, Report report) {
    Field containers = template.spec().get("containers");
    boolean none =
        containers.isAbsent() || (containers.node().isArray() && containers.node().isEmpty());
    // LWS demands a workerTemplate even at size 1, where an empty one is the usual answer.
    if (none && !template.isNeverUsed()) {
      report.add(
          containers,
          "The pod template has no container" + REFUSED,
          "Add a container under the template's spec.containers, or check the indentation.");
    }
  }
}
