package io.podmuster.rules.gang;

import io.podmuster.kube.Lists;
import io.podmuster.model.Gang;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.OperatorGang.Source;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class RolesNotCounted extends GangRule {
  RolesNotCounted() {
    super(
        "gang.roles-not-counted",
        Severity.WARN,
        "The gang has optional pods or multi-host replicas, and its scheduler knows only one number of pods. So it waits for the optional pods too at its start, and cannot keep a replica whole that is added later.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (StatedGang stated : plan.gangs(Source.PODMUSTER)) {
      if (stated.has(GangScheduler.Feature.COUNTS_ONLY)) {
        checkOptionalPods(stated, plan.hasFixedMinimum(stated), report);
      }
    }
  }

  private static void checkOptionalPods(StatedGang stated, boolean immutable, Report report) {
    Gang gang = stated.gang();
    long all = gang.minimumByCount(gang.minimum());
    if (all > gang.minimum()) {
      Lists.first(gang.parts(), part -> part.needed() < part.firstWave())
          .ifPresent(
              part ->
                  report.add(
                      part.podSet().count().at(),
                      "%s needs %d pods, but %s cannot tell them from the optional ones, so %s."
                          .formatted(
                              stated.title(),
                              gang.minimum(),
                              stated.system().orElseThrow(),
                              immutable
                                  ? "it may start without some that it needs"
                                  : "it will start only once " + all + " fit"),
                      "Start with replicas at minReplicas and let the workload grow, or use Volcano."));
    }
  }
}
