package io.podmuster.rules.dra;

import io.podmuster.json.Field;
import io.podmuster.model.claims.DeviceRequest;
import io.podmuster.model.claims.Gpus;
import io.podmuster.model.claims.PodClaim;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

final class DoubleGpus extends ClaimRule {
  DoubleGpus() {
    super(
        "dra.double-gpus",
        "A container gets GPUs twice: from a claim and from an extended resource, or from its runtime's claim and from a TrainJob's under another name.");
  }

  @Override
  void check(Template template, Map<String, PodClaim> claims, Report report) {
    for (Field container : template.containers()) {
      List<PodClaim> gpus = new ArrayList<>();
      for (Field use : uses(container)) {
        PodClaim claim = claims.get(use.get("name").text());
        if (claim != null && givesGpus(use, claim)) {
          gpus.add(claim);
        }
      }
      if (!gpus.isEmpty()) {
        checkExtended(container, gpus.get(0), report);
        checkRenamed(container, gpus, report);
      }
    }
  }

  private static boolean givesGpus(Field use, PodClaim claim) {
    return claim.lookup().found().isPresent()
        ? !Gpus.through(use, claim).isEmpty()
        : DeviceRequest.suggestsGpus(claim.source().text())
            || DeviceRequest.suggestsGpus(claim.name());
  }

  private static void checkExtended(Field container, PodClaim claim, Report report) {
    Field extended = Gpus.extended(container);
    if (extended.isPresent()) {
      report.add(
          Values.nearer(extended, claim.entry()),
          "%s asks for GPUs both through claim \"%s\" and as an extended resource. It gets both, or stays Pending if no node offers both."
              .formatted(Template.describe(container), claim.name()),
          extended.path().beyond().isPresent()
              ? "Set the runtime's GPU resource to 0 in spec.trainer.resourcesPerNode, or use a runtime without it."
              : "Remove the extended resource, or the claim.");
    }
  }

  private static void checkRenamed(Field container, List<PodClaim> gpus, Report report) {
    PodClaim added = gpus.get(0);
    if (gpus.size() == 1 || !added.entry().path().toString().startsWith("spec.trainer.")) {
      return;
    }
    gpus.stream()
        .filter(claim -> claim.entry().path().beyond().isPresent())
        .findFirst()
        .ifPresent(
            kept ->
                report.add(
                    added.entry().get("name"),
                    "Claim \"%s\" is added to the runtime's claim \"%s\" and does not replace it, so container \"%s\" gets the GPUs of both."
                        .formatted(added.name(), kept.name(), container.get("name").text()),
                    "Name it \"%s\" to replace the runtime's claim.".formatted(kept.name())));
  }
}
