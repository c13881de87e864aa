package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.OperatorGang.Source;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class ShortLastWave extends GangRule {
  ShortLastWave() {
    super(
        "gang.short-last-wave",
        Severity.WARN,
        "A gang is a Job with more completions than parallelism. Its later pods are created as others finish, so they can be too few to start, or start in parts.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (StatedGang gang : plan.gangs()) {
      boolean follows = gang.source() == Source.PODMUSTER && !plan.hasFixedMinimum(gang);
      if (!gang.needsMoreThan(1)
          || !gang.isCountable()
          || !(follows || gang.has(GangScheduler.Feature.COUNTS_ONLY))) {
        continue;
      }
      for (PodSet set : gang.sets()) {
        Field completions = set.job().get("completions");
        if (set.count().value() > 0 && completions.numberOr(0) > set.count().value()) {
          report.add(
              completions,
              "The Job runs %d pods, %d at a time, in a gang of %d. %s"
                  .formatted(
                      completions.numberOr(0),
                      set.count().value(),
                      gang.minimum().orElseThrow(),
                      follows
                          ? "Kubernetes replaces each pod as soon as it finishes, so a later batch starts whole only if the one before ends at once."
                          : "Finished pods stop counting, so the last ones may stay Pending."),
              "Make completions equal to parallelism, or run the Job without a gang.");
        }
      }
    }
  }
}
