package io.podmuster.rules.gang;

import io.podmuster.gang.Gang;
import io.podmuster.kube.Keys;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.StatedGang.Source;
import io.podmuster.settings.Severity;

final class CutShort extends GangRule {
  CutShort() {
    super(
        "gang.cut-short",
        Severity.WARN,
        "The workload creates some members only after others are scheduled, so Podmuster's group can wait for the first of them only.");
  }

  @Override
  void check(Plan plan, Report report) {
    for (StatedGang stated : plan.gangs(Source.PODMUSTER)) {
      Gang gang = stated.gang();
      if (!stated.explicit() && stated.isCountable()) {
        gang.cutShortBy()
            .ifPresent(
                order ->
                    report.add(
                        order.at(),
                        "%s has %d pods, but its minimum will be %d: %s. The rest may find no room."
                            .formatted(
                                stated.title(), gang.size(), gang.minimum(), order.because()),
                        "%s To accept it, set the annotation %s to \"%d\"."
                            .formatted(
                                Remedies.forStartOrder(plan.workload(), order, true),
                                Keys.MIN_COUNT,
                                gang.minimum())));
      }
    }
  }
}
