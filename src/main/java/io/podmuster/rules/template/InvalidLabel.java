package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Names;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Template;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.Locale;
import java.util.Map;

final class InvalidLabel extends Rule {
  private static final int MOST_ANNOTATION_BYTES = 256 * 1024;

  InvalidLabel() {
    super(
        "template.invalid-label",
        Severity.DENY,
        "A label, an annotation or a nodeSelector entry has a key or value that Kubernetes refuses, on the object or on a Job or pod that it makes.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    if (workload.speaksForObject()) {
      checkMetadata(workload.object(), "the object", report);
    }
    if (!workload.body().get("metadata").path().equals(workload.object().get("metadata").path())) {
      checkMetadata(workload.body(), "the " + workload.shape(), report);
    }
    for (Template template : Template.of(subject)) {
      Report faults = report.doubtfulUnless(template.isConclusive());
      if (workload.hasJobTemplate(template.set())) {
        checkMetadata(template.set().controller(), "the Job", faults);
      }
      if (!workload.is(Kinds.POD)) {
        checkMetadata(template.pod(), "the pod", faults);
      }
      checkLabels(template.spec().get("nodeSelector"), "the pod", faults);
    }
  }

  private static void checkMetadata(Field object, String refused, Report report) {
    checkLabels(object.get("metadata", "labels"), refused, report);
    Field annotations = object.get("metadata", "annotations");
    long size = 0;
    for (Map.Entry<String, Field> entry : annotations.entries().entrySet()) {
      size += entry.getKey().length() + entry.getValue().text().length();
      if (!Names.isQualifiedName(entry.getKey().toLowerCase(Locale.ROOT))) {
        invalid(
            entry.getValue(), entry.getKey(), "annotation key", refused, Values.LABEL_KEY, report);
      }
    }
    if (size > MOST_ANNOTATION_BYTES) {
      report.add(
          annotations,
          "The annotations hold more than 256 KiB, so Kubernetes will refuse " + refused + ".",
          "Move the large values to a ConfigMap.");
    }
  }

  private static void checkLabels(Field labels, String refused, Report report) {
    labels
        .entries()
        .forEach(
            (key, value) -> {
              if (!Names.isQualifiedName(key)) {
                invalid(value, key, "label key", refused, Values.LABEL_KEY, report);
              } else if (!Names.isLabelValue(value.text())) {
                invalid(value, value.text(), "label value", refused, Values.LABEL_VALUE, report);
              }
            });
  }

  private static void invalid(
      Field at, String text, String what, String refused, String form, Report report) {
    report.add(
        at,
        "\"%s\" is no valid %s, so Kubernetes will refuse %s.".formatted(text, what, refused),
        form);
  }
}
