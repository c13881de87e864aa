package io.podmuster.rules.dra;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Names;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.List;

final class InvalidClaim extends TemplateRule {
  private static final List<String> SOURCES =
      List.of("resourceClaimName", "resourceClaimTemplateName");

  InvalidClaim() {
    super(
        "dra.invalid-claim",
        Severity.DENY,
        "An entry of a pod's resourceClaims has a missing, repeated or malformed name, or does not name exactly one ResourceClaim or template.");
  }

  @Override
  protected void check(Template template, Report report) {
    List<Field> claims = template.spec().get("resourceClaims").items();
    if (template.workload().usesRuntime()) {
      // Those have a rule of their own, which needs no runtime.
      claims = Lists.filter(claims, claim -> !template.workload().overridesWith(claim));
    }
    for (Field claim : claims) {
      checkName(claim.get("name"), report);
      checkSource(template, claim, report);
    }
    for (Field name : Values.repeats(claims, "name")) {
      report.add(
          name,
          "The pod declares claim \"" + name.text() + "\" twice" + REFUSED,
          "Rename or remove one of them.");
    }
  }

  private static void checkName(Field name, Report report) {
    if (Values.isBlank(name)) {
      report.add(name, "A claim has no name" + REFUSED, "Name it.");
    } else if (Values.breaks(name, Names::isDnsLabel)) {
      report.add(
          name, "\"" + name.text() + "\" is no valid claim name" + REFUSED, Values.DNS_LABEL);
    }
  }

  private static void checkSource(Template template, Field claim, Report report) {
    String name = claim.get("name").text();
    List<Field> sources = Lists.map(Values.setAmong(claim, SOURCES), claim::get);
    if (sources.isEmpty() && claim.get("source").isPresent()) {
      report.add(
          claim,
          "Claim \"" + name + "\" uses the key \"source\", which Kubernetes 1.31 removed" + REFUSED,
          "Remove \"source\", and put the key below it beside \"name\".");
    } else if (sources.isEmpty() && template.isRuntime()) {
      report.addDoubtful(
          claim,
          "Claim \"%s\" names neither a ResourceClaim nor a template. Unless a TrainJob supplies one, Kubernetes will refuse the pod."
              .formatted(name),
          "Set resourceClaimTemplateName, which a TrainJob can still override.");
    } else if (sources.isEmpty()) {
      report.add(
          claim,
          "Claim \"" + name + "\" names neither a ResourceClaim nor a template" + REFUSED,
          "Set resourceClaimTemplateName for devices of each pod's own, or resourceClaimName for shared ones.");
    } else if (sources.size() > 1) {
      Field at = Values.nearer(claim, Values.nearer(sources.get(0), sources.get(1)));
      report.add(
          at,
          "Claim \""
              + name
              + "\" has both resourceClaimName and resourceClaimTemplateName"
              + REFUSED,
          at.path().equals(claim.path())
              ? "Keep one of them."
              : "A patch adds to the runtime's claim and cannot remove its source. Use the same kind of source, or replace the claim through spec.trainer.resourceClaimsPerNode.");
    } else if (sources.get(0).node().isTextual() && !Names.isDnsSubdomain(sources.get(0).text())) {
      report.add(
          sources.get(0),
          "\"" + sources.get(0).text() + "\" is no valid name for a claim's source" + REFUSED,
          Values.DNS_SUBDOMAIN + " The source must be in the pod's namespace.");
    }
  }
}
