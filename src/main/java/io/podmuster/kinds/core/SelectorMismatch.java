package io.podmuster.kinds.core;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Selectors;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.settings.Severity;

final class SelectorMismatch extends TemplateRule {
  SelectorMismatch() {
    super(
        "template.selector-mismatch",
        Severity.DENY,
        "The selector of a Deployment or StatefulSet does not match the labels of its own template.");
  }

  @Override
  protected void check(Template template, Report report) {
    Workload workload = template.workload();
    if (!workload.is(Kinds.DEPLOYMENT) && !workload.is(Kinds.STATEFUL_SET)) {
      return;
    }
    Field selector = workload.spec().get("selector");
    if (selector.node().isObject() && !Selectors.matches(selector, Meta.labels(template.pod()))) {
      report.add(
          template.pod().get("metadata", "labels"),
          "The template's labels do not match spec.selector, so Kubernetes will refuse the %s."
              .formatted(workload.kind()),
          "Give the template the labels that the selector asks for.");
    }
  }
}
