package io.podmuster.rules.queue;

import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kueue.Demand;
import io.podmuster.kueue.TopologyRequest;
import io.podmuster.model.Workload;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;

final class SliceRemainder extends KueueRule {
  SliceRemainder() {
    super(
        "queue.slice-remainder",
        "A pod set does not divide into its topology slices. Kueue versions without partial slices admit it and leave the remaining pods gated, with no message.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    Workload workload = subject.workload();
    if (workload.is(Kinds.POD)) {
      return; // One pod does not show the size of its pod set.
    }
    boolean partial = workload.body().annotation(KueueKeys.JOB_MIN_PARALLELISM).isPresent();
    for (Demand.Part part : queued.demand().parts()) {
      TopologyRequest request = TopologyRequest.of(part.template());
      long count = partial ? workload.podSets().get(0).total() : part.count();
      long size = request.sliceSize();
      if (size > 0 && count % size != 0) {
        report.addDoubtful(
            request.sliceAt(),
            "%d pods do not divide into slices of %d. Kueue versions without partial slices place %d and leave %d gated for ever."
                .formatted(count, size, count - count % size, count % size),
            "Make the number of pods a multiple of the slice size.");
      }
    }
  }

  @Override
  public Effect effect() {
    return Effect.NONE;
  }
}
