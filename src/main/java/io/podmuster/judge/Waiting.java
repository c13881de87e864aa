package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.workload.Adapters;
import io.podmuster.workload.Lifecycle;
import io.podmuster.workload.trainer.TrainingRuntime;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells the workloads that wait for pods, and so are worth judging again. */
public final class Waiting {
  private static final Set<Kind> RUN_PODS =
      Adapters.kinds().stream()
          .filter(
              kind ->
                  !TrainingRuntime.isRuntime(kind)
                      && !kind.name().equals("PodGroup")
                      && !kind.equals(Kinds.NATIVE_WORKLOAD))
          .collect(Collectors.toUnmodifiableSet());

  private Waiting() {}

  /** A cache drops the spec of a built-in workload that is none of Podmuster's business. */
  public static boolean isWaitingWorkload(Kind kind, Field object) {
    return RUN_PODS.contains(kind)
        && object.get("spec").isPresent()
        && !(kind.equals(Kinds.POD) && Owners.isChildOfJudged(object))
        && Lifecycle.isWaiting(kind, object);
  }
}
