package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Registry;
import io.podmuster.model.WorkloadKind;

/** Tells the workloads that wait for pods, and so are worth judging again. */
public final class Waiting {
  private Waiting() {}

  /** A cache drops the spec of a built-in workload that is none of Podmuster's business. */
  public static boolean isWaitingWorkload(Registry registry, Kind kind, Field object) {
    return registry
        .findDefinition(kind)
        .filter(
            definition ->
                definition.purpose() == WorkloadKind.Purpose.RUNS_PODS
                    && object.get("spec").isPresent()
                    && !(kind.equals(Kinds.POD) && registry.isChildOfJudged(object))
                    && definition.lifecycle().isWaiting(object))
        .isPresent();
  }
}
