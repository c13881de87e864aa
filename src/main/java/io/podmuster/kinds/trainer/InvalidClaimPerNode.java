package io.podmuster.kinds.trainer;

import io.podmuster.json.Field;
import io.podmuster.kube.Names;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.List;

final class InvalidClaimPerNode extends TrainJobRule {
  private static final int MOST_CLAIMS = 32;
  private static final String REFUSED = ", so the TrainJob or its pods will be refused.";

  InvalidClaimPerNode() {
    super(
        "trainjob.invalid-claim-per-node",
        Severity.DENY,
        "An entry of resourceClaimsPerNode is not a unique, well-formed name with a resourceClaimTemplateName, or there are more than 32.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    Field list = spec.get("trainer", "resourceClaimsPerNode");
    List<Field> claims = list.items();
    if (claims.size() > MOST_CLAIMS) {
      report.add(list, "There are " + claims.size() + " claims" + REFUSED, "List at most 32.");
    }
    claims.forEach(claim -> checkClaim(claim, report));
    for (Field name : Values.repeats(claims, "name")) {
      report.add(
          name,
          "Two claims are named \"" + name.text() + "\"" + REFUSED,
          "Rename or remove one of them.");
    }
  }

  private static void checkClaim(Field claim, Report report) {
    Field name = claim.get("name");
    if (Values.isBlank(name) || Values.breaks(name, Names::isDnsLabel)) {
      report.add(
          name, "\"" + name.text() + "\" is no valid claim name" + REFUSED, Values.DNS_LABEL);
    }
    Field template = claim.get("resourceClaimTemplateName");
    if (Values.isBlank(template)) {
      report.add(
          template,
          "Claim \"" + name.text() + "\" names no ResourceClaimTemplate" + REFUSED,
          "Set resourceClaimTemplateName.");
    } else if (Values.breaks(template, Names::isDnsSubdomain)) {
      report.add(
          template,
          "\"" + template.text() + "\" is no valid template name" + REFUSED,
          Values.DNS_SUBDOMAIN);
    }
    for (String member :
        Values.setAmong(claim, List.of("resourceClaimName", "request", "containerNames"))) {
      report.add(
          claim.get(member),
          "An entry of resourceClaimsPerNode has no field " + member + REFUSED,
          "Keep name and resourceClaimTemplateName here, and say anything else in spec.runtimePatches.");
    }
  }
}
