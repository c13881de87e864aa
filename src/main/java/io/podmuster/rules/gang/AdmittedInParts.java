package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kueue.Demand;
import io.podmuster.model.Level;
import io.podmuster.model.OperatorGang.Source;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.Optional;

final class AdmittedInParts extends GangRule {
  AdmittedInParts() {
    super(
        "gang.admitted-in-parts",
        Severity.WARN,
        "Kueue may admit fewer pods than the gang's minimum. They then hold quota and cannot start.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    Workload workload = plan.workload();
    for (StatedGang gang : plan.gangs()) {
      if (!gang.mayHoldPods() || !gang.isCountable()) {
        continue;
      }
      Field least = workload.body().annotation(KueueKeys.JOB_MIN_PARALLELISM);
      // A minimum that is derived from parallelism shrinks with it.
      if (workload.hasShape(Kinds.JOB)
          && gang.explicit()
          && gang.needsMoreThan(least.numberInText().orElse(Long.MAX_VALUE))) {
        report.add(
            least,
            "%s waits for %d pods, but Kueue may shrink the Job to %s."
                .formatted(gang.title(), gang.minimum().orElseThrow(), least.text()),
            "Raise this annotation to the gang's minimum, or lower the minimum.");
      }
      checkUnit(gang, workload, report);
    }
  }

  private static void checkUnit(StatedGang gang, Workload workload, Report report) {
    PodSet first = gang.sets().get(0);
    Field queue = workload.queue().or(first.template().label(KueueKeys.QUEUE_NAME));
    if (queue.isAbsent() || workload.isQueuedByWrapper()) {
      return;
    }
    String outcome = ", so part of the gang may hold quota while the rest waits for it.";
    boolean inKueueGroup = KueueKeys.podGroupName(first.template()).isPresent();
    if (workload.is(Kinds.POD) && !inKueueGroup) {
      report.add(
          queue,
          "Kueue admits pods outside a pod group one by one" + outcome,
          "Give the members the label %s and the annotation %s."
              .formatted(KueueKeys.POD_GROUP_NAME, KueueKeys.POD_GROUP_TOTAL_COUNT));
    } else if (Demand.isQueuedByPod(workload) && !inKueueGroup && first.total() > 1) {
      report.add(
          queue,
          "Kueue admits a " + workload.shape() + "'s pods one by one" + outcome,
          "Use a StatefulSet, LeaderWorkerSet or Job, which Kueue admits as a whole.");
    } else if (Demand.isQueuedByReplica(workload)
        && gang.source() == Source.PODMUSTER
        && first.replicas().value() > 1
        && Level.of(first.template()).equals(Optional.of(Level.WORKLOAD))
        && gang.needsMoreThan(gang.gang().size() / first.replicas().value())) {
      report.add(
          queue,
          "Kueue admits a " + workload.shape() + " one replica at a time" + outcome,
          "Set %s to \"replica\".".formatted(Keys.GANG));
    }
  }
}
