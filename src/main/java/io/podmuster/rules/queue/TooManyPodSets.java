package io.podmuster.rules.queue;

import io.podmuster.kube.Kinds;
import io.podmuster.kueue.Fit;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;

final class TooManyPodSets extends KueueRule {
  TooManyPodSets() {
    super(
        "queue.too-many-pod-sets",
        "The workload has more roles than a Kueue Workload can hold, so it is never queued.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    int sets = Math.max(subject.workload().podSets().size(), queued.demand().parts().size());
    if (sets > Fit.MOST_POD_SETS) {
      report.add(
          queued.label(),
          "%s has %d pod sets and a Kueue Workload holds at most %d, so it will never be queued."
              .formatted(queued.demand().noun(), sets, Fit.MOST_POD_SETS),
          subject.workload().is(Kinds.POD)
              ? "Make more of the pods alike: each difference in requests, ports, affinity or claims makes a pod set."
              : "Merge roles that have the same template, or split the workload.");
    }
  }
}
