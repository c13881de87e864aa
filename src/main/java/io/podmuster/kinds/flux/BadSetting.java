package io.podmuster.kinds.flux;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;

final class BadSetting extends MiniClusterRule {
  BadSetting() {
    super(
        "flux.bad-setting",
        "A MiniCluster has a negative backoffLimit or tasks, two kinds of bursting, or pod resources that become an overhead which Kubernetes refuses.");
  }

  @Override
  void check(Field cluster, Field spec, Report report) {
    if (spec.get("backoffLimit").numberOr(0) < 0) {
      report.add(
          spec.get("backoffLimit"),
          "backoffLimit is negative. " + STALLS,
          "Use 0 for the default of 100, or a positive number.");
    }
    if (spec.get("tasks").numberOr(0) < 0) {
      report.add(
          spec.get("tasks"),
          "tasks is negative, so Flux will refuse the command once every broker is up.",
          "Use 0 or a positive number.");
    }
    Field bursting = spec.get("flux", "bursting");
    if (!bursting.get("hostlist").text().isEmpty() && !bursting.get("clusters").items().isEmpty()) {
      report.add(
          bursting, "Bursting has both a hostlist and clusters. " + STALLS, "Remove one of them.");
    }
    Field overhead = spec.get("pod", "resources");
    if (!overhead.entries().isEmpty() && spec.get("pod", "runtimeClassName").text().isEmpty()) {
      report.addDoubtful(
          overhead,
          "These resources become the pods' overhead, not requests, and Kubernetes' RuntimeClass admission refuses overhead on a pod without a RuntimeClass.",
          "Move them to the container's resources.");
    }
  }
}
