package io.podmuster.rules.queue;

import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Kinds;
import io.podmuster.kueue.Holds;
import io.podmuster.model.Workload;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;

final class UnmanagedWorkload extends KueueRule {
  UnmanagedWorkload() {
    super(
        "queue.unmanaged",
        "The workload names a queue, but Kueue is not installed or does not manage its kind or namespace, so no quota applies to it.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    Workload workload = subject.workload();
    if (subject.cluster().serves(Kinds.LOCAL_QUEUE) == ClusterView.Served.NO) {
      report.addDoubtful(
          queued.label(),
          "The workload names queue %s, but Kueue is not installed, so %s."
              .formatted(
                  queued.name(),
                  workload.definition().lifecycle().suspension(workload.object()).isPresent()
                      ? "nothing will resume it"
                      : "it runs without any quota check"),
          "Install Kueue, or remove the label and leave the workload unsuspended.");
    } else if (Holds.wasPassedOver(workload) && isKueueRunning(queued)) {
      report.addDoubtful(
          queued.label(),
          "The workload names queue %s, but Kueue has not held it back, so it runs without any quota check."
              .formatted(queued.name()),
          "Ask an administrator whether Kueue's integrations include %s, and its managedJobsNamespaceSelector this namespace."
              .formatted(workload.kind()));
    }
  }

  private static boolean isKueueRunning(Queued queued) {
    return queued
        .localQueue()
        .found()
        .filter(queue -> Conditions.of(queue, "Active").isPresent())
        .isPresent();
  }

  @Override
  public Effect effect() {
    return Effect.NEVER_RESUMED;
  }
}
