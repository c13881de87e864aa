package io.podmuster.rules.fit;

import io.podmuster.fit.Capacity;
import io.podmuster.fit.Misfit;
import io.podmuster.json.Work;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Pods;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Subject;
import java.util.List;
import java.util.Optional;

/**
 * What the nodes say of a workload, worked out once for all the rules.
 *
 * @param capacity empty where the nodes are not known
 * @param doubt why the misfits may not last, in which case no rule reports them
 */
public record FitFacts(Optional<Capacity> capacity, List<Misfit> misfits, Optional<String> doubt) {
  private static final FitFacts NONE = new FitFacts(Optional.empty(), List.of(), Optional.empty());

  /** Even where a rule may deny, a workload that is too costly to fit is let through. */
  public static FitFacts of(Subject subject) {
    return subject.derive(
        FitFacts.class, each -> Work.attempt(Work.Share.WARNINGS, () -> read(each), NONE));
  }

  private static FitFacts read(Subject subject) {
    Workload workload = subject.workload();
    if (!isWorthFitting(workload)) {
      return NONE;
    }
    return Capacity.of(workload, subject.context())
        .map(
            capacity -> {
              List<Misfit> misfits = capacity.misfits(workload.podSets(), Needs.of(subject));
              return new FitFacts(
                  Optional.of(capacity),
                  misfits,
                  misfits.isEmpty() ? Optional.empty() : capacity.doubt());
            })
        .orElse(NONE);
  }

  /**
   * A runtime makes no pods, a daemon's go only where they fit, and a pod with a node has found
   * one.
   */
  private static boolean isWorthFitting(Workload workload) {
    return workload.definition().purpose() == WorkloadKind.Purpose.RUNS_PODS
        && !workload.podSets().isEmpty()
        && !(workload.is(Kinds.POD) && Pods.hasNode(workload.object()))
        && !workload.definition().lifecycle().isFinished(workload.object());
  }
}
