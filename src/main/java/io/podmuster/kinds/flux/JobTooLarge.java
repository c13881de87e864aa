package io.podmuster.kinds.flux;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class JobTooLarge extends MemberRule {
  JobTooLarge() {
    super(
        "flux.job-too-large",
        Severity.DENY,
        "An ensemble job asks for more nodes than its MiniCluster can ever have, so Flux never runs it.");
  }

  @Override
  void check(EnsembleMember member, Report report) {
    if (member.cluster().isAbsent() || member.maxSize() < 1) {
      return;
    }
    for (Field job : member.config().get("jobs").items()) {
      long nodes = job.get("nodes").numberOr(1);
      if (nodes > member.maxSize()) {
        report.add(
            job.get("nodes"),
            "Job \"%s\" needs %d nodes, but the MiniCluster can never have more than %d."
                .formatted(job.get("name").text(), nodes, member.maxSize()),
            "Lower nodes, or raise maxSize.");
      }
    }
  }
}
