package io.podmuster.rules.offload;

import io.podmuster.json.Field;
import io.podmuster.kube.Pods;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.Set;

final class CannotTravel extends Rule {
  static final String ID = "offload.cannot-travel";

  private static final Set<String> VOLUME_KEYS =
      Set.of("name", "configMap", "secret", "projected", "downwardAPI", "emptyDir", "hostPath");
  private static final Set<String> PROJECTIONS =
      Set.of("configMap", "secret", "downwardAPI", "serviceAccountToken");

  CannotTravel() {
    super(
        ID,
        Severity.DENY,
        "An offloaded pod uses a volume, a device claim or a node that exists only in this cluster.");
  }

  @Override
  public void check(Subject subject, Report report) {
    for (PodSet set : OffloadedPods.of(subject.workload())) {
      check(set.template(), report);
    }
  }

  static void check(Field pod, Report report) {
    Field spec = pod.get("spec");
    if (Pods.hasNode(pod)) {
      report.add(
          spec.get("nodeName"),
          "The pod is to be offloaded but is bound to node \"%s\" of this cluster."
              .formatted(spec.get("nodeName").text()),
          "Remove nodeName.");
    }
    for (Field claim : spec.get("resourceClaims").items()) {
      report.add(
          claim,
          "Claim \"%s\" asks for devices of this cluster, which an offloaded pod cannot take to the site."
              .formatted(claim.get("name").text()),
          "Remove the claim, and ask for the site's devices in resources.limits or in its plugin's annotations.");
    }
    for (Field volume : spec.get("volumes").items()) {
      checkSource(volume, volume, VOLUME_KEYS, report);
      volume
          .get("projected", "sources")
          .items()
          .forEach(source -> checkSource(volume, source, PROJECTIONS, report));
    }
  }

  static boolean travels(Field volume) {
    return VOLUME_KEYS.containsAll(volume.entries().keySet())
        && volume.get("projected", "sources").items().stream()
            .allMatch(source -> PROJECTIONS.containsAll(source.entries().keySet()));
  }

  private static void checkSource(Field volume, Field source, Set<String> portable, Report report) {
    for (String type : source.entries().keySet()) {
      if (!portable.contains(type) && source.get(type).isPresent()) {
        report.add(
            source.get(type),
            "Volume \"%s\" comes from %s, which an offloaded pod cannot take to the site."
                .formatted(volume.get("name").text(), type),
            "Use a hostPath, which names a path at the site, or a configMap, secret, downwardAPI or emptyDir volume.");
      }
    }
  }
}
