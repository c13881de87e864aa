package io.podmuster.rules.dra;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Names;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class InvalidClaimUse extends TemplateRule {
  InvalidClaimUse() {
    super(
        "dra.invalid-claim-use",
        Severity.DENY,
        "An entry of resources.claims has no name or a malformed request, overlaps another, or stands where none may: on the pod or on an ephemeral container.");
  }

  @Override
  protected void check(Template template, Report report) {
    template.containers().forEach(container -> checkUses(template, container, report));
    Field spec = template.spec();
    if (!ClaimRule.uses(spec).isEmpty()) {
      report.add(
          spec.get("resources", "claims"),
          "The pod-level resources use claims" + REFUSED,
          "Move them to the resources of a container.");
    }
    for (Field ephemeral : spec.get("ephemeralContainers").items()) {
      if (!ClaimRule.uses(ephemeral).isEmpty()) {
        report.add(
            ephemeral.get("resources"),
            "An ephemeral container uses claims" + REFUSED,
            "Remove its resources.");
      } else if (!template.workload().is(Kinds.POD)) {
        report.add(
            spec.get("ephemeralContainers"),
            "The template has ephemeral containers" + REFUSED,
            "Remove them, and add them to a running pod with kubectl debug.");
      }
    }
  }

  private static void checkUses(Template template, Field container, Report report) {
    List<Field> uses = ClaimRule.uses(container);
    if (uses.isEmpty()) {
      return;
    }
    Map<String, Set<String>> requestsByClaim = new HashMap<>();
    for (Field use : uses) {
      String name = use.get("name").text();
      Field request = use.get("request");
      if (Values.isBlank(use.get("name"))) {
        report.add(
            use,
            Template.describe(container) + " uses a claim without naming it" + REFUSED,
            "Set name to one of the pod's resourceClaims.");
        continue;
      }
      if (Values.breaks(request, Names::isDnsLabel)) {
        report.add(
            request,
            "\"" + request.text() + "\" is no valid request name" + REFUSED,
            request.text().contains("/")
                ? "Name only the main request, without an alternative of firstAvailable."
                : Values.DNS_LABEL);
      }
      Set<String> earlier = requestsByClaim.computeIfAbsent(name, unused -> new HashSet<>());
      if (!earlier.isEmpty()) {
        boolean overlaps =
            request.text().isEmpty() || earlier.contains("") || earlier.contains(request.text());
        repeated(template, container, use, overlaps, report);
      }
      earlier.add(request.text());
    }
  }

  private static void repeated(
      Template template, Field container, Field use, boolean overlaps, Report report) {
    String name = use.get("name").text();
    Workload workload = template.workload();
    if (overlaps) {
      report.add(
          use,
          "%s uses the same devices of claim \"%s\" twice%s"
              .formatted(Template.describe(container), name, REFUSED),
          "Name the whole claim once, or each of its requests once.");
    } else if (workload.runner().has(Trait.KEYS_CLAIMS_BY_NAME)) {
      report.addDoubtful(
          use,
          "%s names two requests of claim \"%s\". A pod may do that, but the %s schema keys the list by name and refuses it."
              .formatted(Template.describe(container), name, workload.shape()),
          "Name the whole claim once, or split the requests into two claims.");
    }
  }
}
