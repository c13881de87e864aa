package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.List;

final class InvalidProbe extends TemplateRule {
  private static final List<String> PROBES =
      List.of("livenessProbe", "readinessProbe", "startupProbe");
  private static final List<String> HANDLERS = List.of("exec", "httpGet", "tcpSocket", "grpc");

  InvalidProbe() {
    super(
        "template.invalid-probe",
        Severity.DENY,
        "A probe does not have exactly one handler, has a successThreshold that its kind forbids, or sits on an init container that is no sidecar.");
  }

  @Override
  protected void check(Template template, Report report) {
    int regular = template.spec().get("containers").node().size();
    for (int i = 0; i < template.containers().size(); i++) {
      Field container = template.containers().get(i);
      boolean runsToItsEnd = i >= regular && !container.get("restartPolicy").is("Always");
      for (String kind : Values.setAmong(container, PROBES)) {
        if (runsToItsEnd) {
          report.add(
              container.get(kind),
              Template.describe(container) + " is an init container with a " + kind + REFUSED,
              "Remove the probe, or make the container a sidecar with restartPolicy: Always.");
        } else if (container.get(kind).node().isObject()) {
          checkProbe(container, kind, report);
        }
      }
    }
  }

  private static void checkProbe(Field container, String kind, Report report) {
    Field probe = container.get(kind);
    int handlers = Values.setAmong(probe, HANDLERS).size();
    if (handlers != 1) {
      report.add(
          probe,
          "%s has a %s with %d handlers%s"
              .formatted(Template.describe(container), kind, handlers, REFUSED),
          "Set exactly one of exec, httpGet, tcpSocket and grpc.");
    }
    Field successes = probe.get("successThreshold");
    if (!kind.equals("readinessProbe") && Values.isOutside(successes, 0, 1)) {
      report.add(
          successes,
          "A %s has a successThreshold of %s%s".formatted(kind, successes.node(), REFUSED),
          "Set it to 1, or remove it.");
    }
  }
}
