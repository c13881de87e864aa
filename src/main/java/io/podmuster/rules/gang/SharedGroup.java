package io.podmuster.rules.gang;

import io.podmuster.kube.Keys;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.OperatorGang.Source;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class SharedGroup extends GangRule {
  SharedGroup() {
    super(
        "gang.shared-group",
        Severity.WARN,
        "A template with several replicas names one fixed group, so pods of different replicas can make up its minimum while no replica is complete.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (StatedGang gang : plan.gangs(Source.NAMED)) {
      long replicas =
          gang.sets().stream()
              .filter(set -> set.count().value() > 0)
              .mapToLong(set -> set.replicas().value())
              .max()
              .orElse(0);
      long size = gang.gang().size();
      boolean needsAll = gang.needsMoreThan(size - 1);
      // A JobSet's Jobs are often one world in one group, so only a minimum below that shows a
      // fault.
      boolean partial =
          gang.minimum().isPresent()
              ? gang.mayHoldPods() && !needsAll
              : plan.workload().runner().replicas() == WorkloadKind.Replicas.OF_ALL_ROLES;
      // Where there are placeholders, the name picks a kind of those, and no group.
      if (replicas > 1
          && size > replicas
          && partial
          && !gang.has(GangScheduler.Feature.PLACEHOLDERS)) {
        report.add(
            gang.at(),
            "All %d replicas join %s, so any of their pods can make up its minimum. When room is short, no replica may be complete."
                .formatted(replicas, gang.title()),
            "Use the label %s: replica in its place, which gives each replica a group of its own."
                .formatted(Keys.GANG));
      }
    }
  }
}
