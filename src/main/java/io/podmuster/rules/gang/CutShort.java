package io.podmuster.rules.gang;

import io.podmuster.kube.Lists;
import io.podmuster.model.Gang;
import io.podmuster.model.OperatorGang.Source;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class CutShort extends GangRule {
  CutShort() {
    super(
        "gang.cut-short",
        Severity.WARN,
        "The workload creates some members only while others run already, so Podmuster's group cannot start them all together.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (StatedGang stated : plan.gangs(Source.PODMUSTER)) {
      if (stated.isCountable() && !stated.explicit()) {
        checkOrder(stated, plan, report);
      }
    }
  }

  private static void checkOrder(StatedGang stated, GangFacts plan, Report report) {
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
