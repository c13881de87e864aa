package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.model.Supplies;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.List;

final class InvalidPolicy extends TemplateRule {
  private static final List<String> PULL = List.of("Always", "IfNotPresent", "Never");
  private static final List<String> DNS =
      List.of("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None");
  private static final List<String> RESTART = List.of("Always", "OnFailure", "Never");

  InvalidPolicy() {
    super(
        "template.invalid-policy",
        Severity.DENY,
        "A restart, pull or DNS policy is unknown, or does not suit the controller that runs the pods: a Job's pods must end, and a LeaderWorkerSet's must not.");
  }

  @Override
  protected void check(Template template, Report report) {
    Field spec = template.spec();
    Supplies.Restart taken = template.set().supplies().restart();
    template.containers().forEach(each -> isKnown(each.get("imagePullPolicy"), PULL, report));
    isKnown(spec.get("dnsPolicy"), DNS, report);
    Field restart = spec.get("restartPolicy");
    if (taken == Supplies.Restart.REPLACED || !isKnown(restart, RESTART, report)) {
      return;
    }
    switch (taken) {
      case ENDING -> checkInJob(template, restart, "Always", report);
      case ENDING_BY_DEFAULT -> checkInJob(template, restart, "OnFailure", report);
      case ENDING_PERHAPS_BY_DEFAULT ->
          checkInJob(template, restart, "Always", report.doubtfulUnless(!Values.isBlank(restart)));
      case ALWAYS -> checkLongRunning(spec, report);
      case ANY, REPLACED -> {}
    }
  }

  private static boolean isKnown(Field policy, List<String> known, Report report) {
    if (Values.breaks(policy, known::contains)) {
      report.add(
          policy,
          "\"" + policy.text() + "\" is no such policy" + REFUSED,
          "Use one of " + String.join(", ", known) + ".");
      return false;
    }
    return true;
  }

  private static void checkInJob(
      Template template, Field restart, String byDefault, Report report) {
    String policy = restart.textOr(byDefault);
    String stated = "restartPolicy " + (Values.isBlank(restart) ? "defaults to " : "is ") + policy;
    if (policy.equals("Always")) {
      report.add(
          restart,
          "The pod's " + stated + ", but a Job's pods must end, so Kubernetes will refuse the Job.",
          "Set restartPolicy to Never or OnFailure.");
    } else if (policy.equals("OnFailure")
        && template.set().job().get("podFailurePolicy").isPresent()) {
      report.add(
          restart,
          "The pod's "
              + stated
              + ", which a podFailurePolicy forbids, so Kubernetes will refuse the Job.",
          "Set restartPolicy to Never.");
    }
  }

  private static void checkLongRunning(Field spec, Report report) {
    String refused = ", so Kubernetes will refuse the StatefulSet or Deployment that runs it.";
    Field restart = spec.get("restartPolicy");
    if (Values.breaks(restart, "Always"::equals)) {
      report.add(
          restart,
          "The pod's restartPolicy is " + restart.text() + refused,
          "Remove restartPolicy, or set it to Always.");
    }
    if (spec.get("activeDeadlineSeconds").isPresent()) {
      report.add(
          spec.get("activeDeadlineSeconds"),
          "The pod has a deadline" + refused,
          "Remove activeDeadlineSeconds.");
    }
  }
}
