package io.podmuster.rules.gang;

import io.podmuster.json.FieldPath;
import io.podmuster.kube.KueueKeys;
import io.podmuster.model.OperatorGang.Source;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.List;

final class TooFewPods extends GangRule {
  TooFewPods() {
    super(
        "gang.too-few-pods",
        Severity.DENY,
        "The group's minimum is above the number of pods that the workload runs at once, so they stay Pending. Only a warning for a PodGroup that the user names, which other workloads may fill.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (StatedGang gang : plan.gangs()) {
      long size = gang.gang().size();
      if (gang.source() == Source.PODMUSTER
          || !plan.showsAllPods()
          || !gang.isCountable()
          || !gang.needsMoreThan(size)) {
        continue;
      }
      List<PodSet> sets = gang.sets();
      FieldPath count = sets.get(sets.size() - 1).count().at();
      String problem =
          "%s waits for %d pods, but this workload runs only %d at once"
              .formatted(gang.title(), gang.minimum().orElseThrow(), size);
      String fix = "Lower the minimum to %d, or run more pods.".formatted(size);
      if (gang.source() == Source.NAMED) {
        report.addDoubtful(
            count, problem + ". Unless other pods join the group, they will stay Pending.", fix);
      } else if (gang.explicit()) {
        report
            .doubtfulUnless(!mayGrow(plan.workload()))
            .add(gang.at(), problem + ", so they will stay Pending.", fix);
      } else {
        report.add(
            count,
            problem + ", so they will stay Pending.",
            "The minimum defaults to parallelism: lower that to %d, or state minCount."
                .formatted(size));
      }
    }
  }

  private static boolean mayGrow(Workload workload) {
    return workload.elasticity() == Workload.Elasticity.MAY_GROW
        || workload.body().annotation(KueueKeys.JOB_MIN_PARALLELISM).isPresent();
  }

  @Override
  public Effect effect() {
    return Effect.MAY_STOP_UNPLACED_PODS;
  }
}
