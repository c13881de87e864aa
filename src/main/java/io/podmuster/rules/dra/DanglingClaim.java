package io.podmuster.rules.dra;

import io.podmuster.json.Field;
import io.podmuster.kube.Pods;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.Set;
import java.util.TreeSet;

final class DanglingClaim extends Rule {
  DanglingClaim() {
    super(
        "dra.dangling-claim",
        Severity.DENY,
        "A container uses a claim that its pod does not declare, so Kubernetes refuses every such pod.");
  }

  @Override
  public void check(Subject subject, Report report) {
    for (Field template : subject.workload().templates()) {
      Set<String> declared = new TreeSet<>();
      template
          .get("spec", "resourceClaims")
          .items()
          .forEach(claim -> declared.add(claim.get("name").text()));
      for (Field container : Pods.containers(template)) {
        for (Field use : container.get("resources", "claims").items()) {
          String name = use.get("name").text();
          if (!name.isEmpty() && !declared.contains(name)) {
            report.add(
                use.get("name"),
                "Container \"%s\" uses claim \"%s\", which its pod does not declare, so Kubernetes will refuse the pod."
                    .formatted(container.get("name").text(), name),
                NearNames.didYouMean(name, declared)
                    + "Add \"%s\" to the pod's spec.resourceClaims, or remove it from the container."
                        .formatted(name));
          }
        }
      }
    }
  }
}
