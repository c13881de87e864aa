package io.podmuster.rules.gang;

import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class MinimumBelowNeed extends GangRule {
  MinimumBelowNeed() {
    super(
        "gang.minimum-below-need",
        Severity.WARN,
        "The group starts with fewer pods than a training job that is not elastic needs, so on a busy cluster some hold their GPUs while the rest wait.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (StatedGang gang : plan.gangs()) {
      // A minimum of 1 says plainly that no gang is wanted.
      if (!gang.explicit() || !gang.needsMoreThan(1) || !plan.showsAllPods()) {
        continue;
      }
      long minimum = gang.minimum().orElseThrow();
      long needed = plan.workload().neededToBegin(gang.gang());
      if (minimum < needed) {
        report.add(
            gang.at(),
            "%s starts with %d pods, but the job needs %d to begin. On a busy cluster those %d will hold their resources while the rest wait."
                .formatted(gang.title(), minimum, needed, minimum),
            "Raise the minimum to %d.".formatted(needed));
      }
    }
  }
}
