package io.podmuster.kinds.flux;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class QuorumLowered extends MemberRule {
  QuorumLowered() {
    super(
        "flux.quorum-lowered",
        Severity.WARN,
        "An Ensemble member that shrinks has no minSize. Podmuster sets it to 1 so that it can shrink, and Flux then starts with a single broker up.");
  }

  @Override
  void check(EnsembleMember member, Report report) {
    Field minSize = member.cluster().get("minSize");
    if (member.has("shrink") && minSize.numberOr(0) == 0 && member.size() > 1) {
      report.add(
          minSize,
          "A rule shrinks the MiniCluster, so the missing minSize becomes 1. That lowers the quorum: Flux starts with 1 of %d brokers up."
              .formatted(member.size()),
          "Set minSize yourself.");
    }
  }
}
