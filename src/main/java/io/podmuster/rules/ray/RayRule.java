package io.podmuster.rules.ray;

import io.podmuster.kube.Kinds;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import io.podmuster.workload.Workload;

/**
 * A rule about a RayCluster, or the RayJob or RayService that makes one. It holds under MultiKueue
 * too, since KubeRay validates the copy in the worker cluster.
 */
abstract class RayRule extends Rule {
  RayRule(String id, Severity severity, String summary) {
    super(id, severity, summary);
  }

  @Override
  public final void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    if (workload.hasShape(Kinds.RAY_CLUSTER)) {
      check(
          subject,
          new Cluster(workload.spec()),
          new Faults(report, "KubeRay will never start the " + workload.kind()));
    }
  }

  abstract void check(Subject subject, Cluster cluster, Faults faults);
}
