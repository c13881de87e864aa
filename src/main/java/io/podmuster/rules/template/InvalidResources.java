package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.kube.Names;
import io.podmuster.kube.Quantity;
import io.podmuster.model.Trait;
import io.podmuster.rules.DoubtfulReport;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

final class InvalidResources extends TemplateRule {
  private static final List<String> STANDARD = List.of("cpu", "memory", "ephemeral-storage");

  InvalidResources() {
    super(
        "template.invalid-resources",
        Severity.DENY,
        "A request is above its limit, an amount is negative, a resource name is unknown, or a GPU or other extended resource is a fraction or lacks an equal limit.");
  }

  @Override
  protected void check(Template template, Report report) {
    for (Field container : template.containers()) {
      Field resources = container.get("resources");
      Field limits = resources.get("limits");
      limits.entries().forEach((name, limit) -> checkAmount(name, limit, report));
      resources
          .get("requests")
          .entries()
          .forEach(
              (name, request) -> {
                if (checkAmount(name, request, report)) {
                  // A workload may overwrite either side of a runtime's pair.
                  Report faults = DoubtfulReport.when(template.isRuntime(), report);
                  checkPair(template, container, name, request, limits.key(name), faults);
                }
              });
    }
  }

  /** Returns whether the entry is valid by itself. */
  private static boolean checkAmount(String name, Field amount, Report report) {
    boolean known = name.contains("/") || STANDARD.contains(name) || isHugePages(name);
    if (!known || !Names.isQualifiedName(name)) {
      report.add(
          amount,
          "\"" + name + "\" is no resource that a container can ask for" + REFUSED,
          nameFix(name));
      return false;
    }
    BigDecimal value = value(amount).orElse(BigDecimal.ZERO);
    if (value.signum() < 0) {
      report.add(amount, "The amount of " + name + " is negative" + REFUSED, "Use 0 or more.");
      return false;
    }
    if (isExtended(name) && value.stripTrailingZeros().scale() > 0) {
      report.add(
          amount,
          "%s comes only in whole numbers, not %s%s".formatted(name, text(amount), REFUSED),
          "Ask for a whole number.");
      return false;
    }
    return true;
  }

  private static String nameFix(String name) {
    // By its letters alone, "gpu" would be taken for "cpu".
    return name.toLowerCase(Locale.ROOT).contains("gpu")
        ? "Use the name that the GPU's device plugin offers, such as nvidia.com/gpu or amd.com/gpu."
        : NearNames.didYouMean(name, STANDARD)
            + "Use cpu, memory, ephemeral-storage, hugepages-<size>, or a name with a domain such as nvidia.com/gpu.";
  }

  private static void checkPair(
      Template template, Field container, String name, Field request, Field limit, Report report) {
    boolean exact = isExtended(name) || isHugePages(name);
    if (exact && limit.node().isMissingNode()) {
      // A LimitRange may add the limit, unless the template is validated before it becomes a pod.
      report
          .doubtfulUnless(template.workload().runner().has(Trait.VALIDATES_TEMPLATES))
          .add(
              request,
              "%s requests %s without a limit%s"
                  .formatted(Template.describe(container), name, REFUSED),
              "Set the limit of %s to %s too.".formatted(name, text(request)));
      return;
    }
    int order = value(request).flatMap(low -> value(limit).map(low::compareTo)).orElse(0);
    if (order > 0 || (exact && order < 0)) {
      report.add(
          Values.nearer(request, limit),
          "%s requests %s of %s, which %s its limit of %s%s"
              .formatted(
                  Template.describe(container),
                  text(request),
                  name,
                  exact ? "differs from" : "is above",
                  text(limit),
                  REFUSED),
          exact
              ? "Make the request and the limit equal."
              : "Lower the request or raise the limit.");
    }
  }

  /** Kubernetes rounds amounts up to thousandths before it compares them. */
  private static Optional<BigDecimal> value(Field amount) {
    return Quantity.of(amount).map(value -> value.setScale(3, RoundingMode.UP));
  }

  private static String text(Field amount) {
    return amount.node().asText();
  }

  private static boolean isExtended(String name) {
    return name.contains("/") && !name.contains("kubernetes.io/");
  }

  private static boolean isHugePages(String name) {
    return name.startsWith("hugepages-");
  }
}
