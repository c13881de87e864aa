package io.podmuster.rules.queue;

import io.podmuster.kueue.Fit;
import io.podmuster.kueue.Flavors;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import java.util.stream.Collectors;

final class NoFlavor extends KueueRule {
  NoFlavor() {
    super(
        "queue.no-flavor",
        "Node labels, taints or topology close every flavor of the ClusterQueue to a pod set, so the workload is never admitted.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    for (Fit.Flavorless each : queued.fit().flavorless()) {
      report.add(
          each.refusals().get(0).at(),
          "No flavor of ClusterQueue %s can supply %s to these pods, so Kueue will never admit the workload: %s."
              .formatted(
                  queued.clusterQueueName(),
                  String.join(", ", each.resources()),
                  each.refusals().stream()
                      .map(Flavors.Refusal::because)
                      .collect(Collectors.joining("; "))),
          "Change the pod's node selector, affinity, tolerations or topology to suit one flavor, or name another queue.");
    }
  }
}
