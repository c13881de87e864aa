package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import io.podmuster.workload.PodSet;

final class ShortLastWave extends GangRule {
  ShortLastWave() {
    super(
        "gang.short-last-wave",
        Severity.WARN,
        "A Job with more completions than parallelism is a gang on kube-scheduler, which does not count finished pods, so its last pods can be too few to start.");
  }

  @Override
  void check(Plan plan, Report report) {
    for (StatedGang gang : plan.gangs()) {
      if (!gang.needsMoreThan(1)
          || !gang.isCountable()
          || !(gang.isOf(GangSystem.NATIVE) || gang.isOf(GangSystem.COSCHEDULING))) {
        continue;
      }
      for (PodSet set : gang.sets()) {
        Field completions = set.job().get("completions");
        if (set.count().value() > 0 && completions.numberOr(0) > set.count().value()) {
          report.add(
              completions,
              "The Job runs %d pods, %d at a time, in a gang of %d. Finished pods stop counting, so the last ones may stay Pending."
                  .formatted(
                      completions.numberOr(0), set.count().value(), gang.minimum().orElseThrow()),
              "Make completions equal to parallelism, or run the Job without a gang.");
        }
      }
    }
  }
}
