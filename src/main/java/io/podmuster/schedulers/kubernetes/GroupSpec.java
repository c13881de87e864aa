package io.podmuster.schedulers.kubernetes;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;

/**
 * The shape that a native PodGroup, its templates, and a workload's {@code spec.scheduling} share.
 */
public final class GroupSpec {
  private static final int MAX_CLAIMS = 4;

  private GroupSpec() {}

  /** Reports what the API server would refuse in the PodGroup that is made from the spec. */
  public static void check(Field spec, Report report) {
    Field policy = spec.get("schedulingPolicy");
    if (policy.isPresent() && policy.get("basic").isPresent() == policy.get("gang").isPresent()) {
      report.add(
          policy,
          "The policy must have exactly one of basic and gang, or Kubernetes will refuse the PodGroup.",
          "Keep gang for pods that start together, or basic for pods that start one by one.");
    }
    Field minCount = policy.get("gang", "minCount");
    if (minCount.numberOr(1) < 1) {
      report.add(
          minCount,
          "minCount is %d, so Kubernetes will refuse the PodGroup.".formatted(minCount.numberOr(0)),
          "Set it to 1 or more, or use the basic policy.");
    }
    Field topology = spec.get("schedulingConstraints", "topology");
    if (topology.items().size() > 1) {
      report.add(
          topology,
          "There are %d topology keys, so Kubernetes will refuse the PodGroup."
              .formatted(topology.items().size()),
          "Keep one key.");
    }
    Field claims = spec.get("resourceClaims");
    if (claims.items().size() > MAX_CLAIMS) {
      report.add(
          claims,
          "There are %d group claims, so Kubernetes will refuse the PodGroup."
              .formatted(claims.items().size()),
          "Keep at most %d.".formatted(MAX_CLAIMS));
    }
  }
}
