package io.podmuster.rules.gang;

import io.podmuster.gang.Level;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.StatedGang.Source;
import io.podmuster.settings.Severity;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;
import java.util.Optional;

final class AdmittedInParts extends GangRule {
  AdmittedInParts() {
    super(
        "gang.admitted-in-parts",
        Severity.WARN,
        "Kueue may admit fewer pods than the gang's minimum. They then hold quota and cannot start.");
  }

  @Override
  void check(Plan plan, Report report) {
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
    if (queue.isAbsent()) {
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
    } else if (workload.is(Kinds.DEPLOYMENT) && !inKueueGroup && first.total() > 1) {
      report.add(
          queue,
          "Kueue admits a Deployment's pods one by one" + outcome,
          "Use a StatefulSet, LeaderWorkerSet or Job, which Kueue admits as a whole.");
    } else if (workload.hasShape(Kinds.LEADER_WORKER_SET)
        && gang.source() == Source.PODMUSTER
        && first.replicas().value() > 1
        && Level.of(first.template()).equals(Optional.of(Level.WORKLOAD))
        && gang.needsMoreThan(gang.gang().size() / first.replicas().value())) {
      report.add(
          queue,
          "Kueue admits a LeaderWorkerSet one replica at a time" + outcome,
          "Set %s to \"replica\".".formatted(Keys.GANG));
    }
  }
}
