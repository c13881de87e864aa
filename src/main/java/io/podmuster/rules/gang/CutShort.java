package io.podmuster.rules.gang;

import io.podmuster.gang.Gang;
import io.podmuster.kube.Lists;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.StatedGang.Source;
import io.podmuster.settings.Severity;
import io.podmuster.workload.RollingUpdate;

final class CutShort extends GangRule {
  CutShort() {
    super(
        "gang.cut-short",
        Severity.WARN,
        "The workload creates some members only while others run already, so Podmuster's group cannot start them all together.");
  }

  @Override
  void check(Plan plan, Report report) {
    for (StatedGang stated : plan.gangs(Source.PODMUSTER)) {
      if (stated.isCountable()) {
        RollingUpdate.of(plan.workload().object())
            .ifPresent(rolling -> checkRollout(stated, rolling, report));
        if (!stated.explicit()) {
          checkOrder(stated, plan, report);
        }
      }
    }
  }

  private static void checkRollout(StatedGang stated, RollingUpdate rolling, Report report) {
    if (stated.needsMoreThan(rolling.placedTogether())) {
      report.add(
          rolling.at(),
          "%s starts whole at first, but a rolling update will start its new pods %s, since only the old pods that it removes are sure to make room."
              .formatted(
                  stated.title(),
                  stated.explicit() && rolling.placedTogether() > 1
                      ? rolling.placedTogether() + " at a time"
                      : "one by one"),
          "If pods of one revision cannot run without each other, use the Recreate strategy.");
    }
  }

  private static void checkOrder(StatedGang stated, Plan plan, Report report) {
    Gang gang = stated.gang();
    if (gang.cutShortBy().isEmpty()) {
      return;
    }
    Stages stages = Stages.of(plan);
    // Where a launcher has accelerators, gang.launcher-outside speaks of waits for running pods.
    boolean launcher = Launchers.withAccelerators(plan).isPresent();
    Lists.first(
            gang.parts(),
            part ->
                part.comesLater()
                    && !stages.startsAfresh(part, gang)
                    && !(launcher && part.podSet().order().orElseThrow().waitsForRunningPods()))
        .flatMap(part -> part.podSet().order())
        .ifPresent(
            order ->
                report.add(
                    order.at(),
                    "%s has %d pods, but its minimum will be %d at first. Some come only while others already run, and may find no room: %s."
                        .formatted(stated.title(), gang.size(), gang.minimum(), order.because()),
                    Remedies.forStartOrder(plan, order, true)));
  }
}
