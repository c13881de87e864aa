package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

final class GatedWithNode extends Rule {
  GatedWithNode() {
    super(
        "gang.gated-with-node",
        Severity.DENY,
        "A template has both nodeName and a scheduling gate, so Kubernetes refuses every such pod.");
  }

  @Override
  public void check(Subject subject, Report report) {
    for (Field template : subject.workload().templates()) {
      if (Pods.hasNode(template) && !Pods.gates(template).isEmpty()) {
        report.add(
            template.get("spec", "nodeName"),
            "The pod is both bound to a node and held by gate \"%s\", so Kubernetes will refuse it."
                .formatted(Pods.gates(template).get(0)),
            "Choose the node with a nodeSelector on kubernetes.io/hostname, or remove schedulingGates.");
      }
    }
  }
}
