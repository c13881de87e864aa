package io.podmuster.gate;

import io.podmuster.cluster.ApiException;
import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to lift a pod's gate.
 *
 * @param isRetry whether the last attempt was refused
 */
@NullMarked
record Lift(Field pod, boolean isRetry, CompletableFuture<Answer> answer) {
  enum Outcome {
    ACCEPTED,
    NEEDLESS,
    REFUSED,
    /** It was never sent. */
    LATE
  }

  record Answer(Outcome outcome, @Nullable ApiException refusal) {
    boolean isProgress() {
      return outcome == Outcome.ACCEPTED || outcome == Outcome.NEEDLESS;
    }
  }

  String podName() {
    return Meta.name(pod);
  }
}
