package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.rules.DoubtfulReport;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import io.podmuster.text.Plural;
import java.util.List;
import java.util.Set;

final class InvalidPlacement extends TemplateRule {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";
  private static final Set<String> EFFECTS = Set.of("NoSchedule", "PreferNoSchedule", "NoExecute");
  private static final Set<String> TOLERATION_OPERATORS = Set.of("Equal", "Exists", "Lt", "Gt");

  InvalidPlacement() {
    super(
        "template.invalid-placement",
        Severity.DENY,
        "A toleration, an affinity term or a topology spread constraint is malformed, so Kubernetes refuses every such pod.");
  }

  @Override
  protected void check(Template template, Report report) {
    Field spec = template.spec();
    // A TrainJob's patch may replace a runtime's tolerations and affinity terms as a whole.
    Report faults = DoubtfulReport.when(template.isRuntime(), report);
    spec.get("tolerations").items().forEach(each -> checkToleration(each, faults));
    if (spec.get("affinity").isPresent()) {
      checkAffinity(spec.get("affinity"), faults);
    }
    for (Field spread : spec.get("topologySpreadConstraints").items()) {
      checkTopologyKey(spread, report);
      Field skew = spread.get("maxSkew");
      if (skew.isAbsent() || Values.isOutside(skew, 1, Integer.MAX_VALUE)) {
        report.add(
            skew, "A spread constraint has no maxSkew above 0" + REFUSED, "Set it to 1 or more.");
      }
    }
  }

  private static void checkToleration(Field toleration, Report report) {
    Field operator = toleration.get("operator");
    Field effect = toleration.get("effect");
    if (Values.breaks(operator, TOLERATION_OPERATORS::contains)) {
      report.add(
          operator,
          "\"" + operator.text() + "\" is no operator of a toleration" + REFUSED,
          "Use Equal or Exists.");
    } else if (operator.is("Exists") && !toleration.get("value").text().isEmpty()) {
      report.add(
          toleration.get("value"),
          "A toleration with operator Exists has a value" + REFUSED,
          "Remove the value, or use Equal.");
    } else if (!operator.is("Exists") && Values.isBlank(toleration.get("key"))) {
      report.add(
          operator,
          "A toleration without a key does not use operator Exists" + REFUSED,
          "Name the taint's key, or use Exists to tolerate every taint.");
    }
    if (Values.breaks(effect, EFFECTS::contains)) {
      report.add(
          effect,
          "\"" + effect.text() + "\" is no taint effect" + REFUSED,
          "Use NoSchedule, PreferNoSchedule or NoExecute.");
    } else if (toleration.get("tolerationSeconds").isPresent() && !effect.is("NoExecute")) {
      report.add(
          effect,
          "A toleration has tolerationSeconds without effect NoExecute" + REFUSED,
          "Remove tolerationSeconds, or use NoExecute.");
    }
  }

  private static void checkAffinity(Field affinity, Report report) {
    for (Field term : affinity.get("nodeAffinity", REQUIRED, "nodeSelectorTerms").items()) {
      term.get("matchExpressions").items().forEach(each -> checkRequirement(each, report));
    }
    affinity.get("nodeAffinity", PREFERRED).items().forEach(each -> checkWeight(each, report));
    for (String kind : List.of("podAffinity", "podAntiAffinity")) {
      affinity.get(kind, REQUIRED).items().forEach(term -> checkTopologyKey(term, report));
      for (Field preferred : affinity.get(kind, PREFERRED).items()) {
        checkWeight(preferred, report);
        checkTopologyKey(preferred.get("podAffinityTerm"), report);
      }
    }
  }

  private static void checkRequirement(Field requirement, Report report) {
    Field operator = requirement.get("operator");
    Field values = requirement.get("values");
    int given = values.node().size();
    String needed =
        switch (operator.text()) {
          case "In", "NotIn" -> given == 0 ? "at least one value" : "";
          case "Exists", "DoesNotExist" -> given > 0 ? "no values" : "";
          case "Gt", "Lt" -> given != 1 ? "exactly one value" : "";
          default -> {
            report.add(
                operator,
                "\"" + operator.text() + "\" is no operator of a node selector" + REFUSED,
                "Use In, NotIn, Exists, DoesNotExist, Gt or Lt.");
            yield "";
          }
        };
    if (!needed.isEmpty()) {
      report.add(
          values,
          "Operator %s has %s%s".formatted(operator.text(), Plural.of(given, "value"), REFUSED),
          "Give it " + needed + ".");
    }
  }

  private static void checkWeight(Field preferred, Report report) {
    Field weight = preferred.get("weight");
    if (weight.isAbsent() || Values.isOutside(weight, 1, 100)) {
      report.add(
          weight,
          "A preferred term has no weight from 1 to 100" + REFUSED,
          "Set one in that range.");
    }
  }

  private static void checkTopologyKey(Field term, Report report) {
    if (Values.isBlank(term.get("topologyKey"))) {
      report.add(
          term.get("topologyKey"),
          "A placement term has no topologyKey" + REFUSED,
          "Name a node label, such as kubernetes.io/hostname.");
    }
  }
}
