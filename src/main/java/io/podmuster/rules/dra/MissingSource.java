package io.podmuster.rules.dra;

import io.podmuster.kube.Meta;
import io.podmuster.model.claims.PodClaim;
import io.podmuster.rules.Effect;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import java.util.Map;

final class MissingSource extends ClaimRule {
  MissingSource() {
    super(
        "dra.missing-source",
        "The ResourceClaimTemplate or ResourceClaim that a pod names is not in its namespace, so the pod stays Pending until it is.");
  }

  @Override
  void check(Template template, Map<String, PodClaim> claims, Report report) {
    for (PodClaim claim : claims.values()) {
      if (claim.lookup().isAbsent()) {
        report.add(
            claim.source(),
            "Namespace %s has no %s, so the pods stay Pending until it exists."
                .formatted(template.workload().namespace(), claim.describe()),
            NearNames.didYouMean(claim.source().text(), claim.kind(), template.subject())
                + "Create it, or name one that exists.");
      } else if (claim.isShared()
          && claim.lookup().found().filter(Meta::isTerminating).isPresent()) {
        report.add(
            claim.source(),
            claim.describe() + " is being deleted, so new pods stay Pending.",
            "Create it again once it is gone, or name another.");
      }
    }
  }

  @Override
  public Effect effect() {
    return Effect.STOPS_UNPLACED_PODS;
  }
}
