package io.podmuster.kinds.ray;

import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.regex.Pattern;

/**
 * A rule about a RayCluster, or the RayJob or RayService that makes one. It holds under MultiKueue
 * too, since KubeRay validates the copy in the worker cluster.
 */
abstract class RayRule extends Rule {
  private static final Pattern REFUSAL =
      Pattern.compile("InvalidRay\\w+|FailedToCreate(Head|Worker)Pod");

  RayRule(String id, Severity severity, String summary) {
    super(id, severity, summary);
  }

  @Override
  public final void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    if (workload.hasShape(Ray.RAY_CLUSTER)) {
      check(
          subject,
          new ClusterSpec(workload.spec()),
          new Faults(report, "KubeRay will never start the " + workload.kind()));
    }
  }

  /** For a rule whose warnings are about pods that KubeRay may never make. */
  static boolean isRefusal(String eventReason) {
    return REFUSAL.matcher(eventReason).matches();
  }

  abstract void check(Subject subject, ClusterSpec cluster, Faults faults);
}
