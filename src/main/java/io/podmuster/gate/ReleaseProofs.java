package io.podmuster.gate;

import io.podmuster.gate.plan.Decider;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.NullMarked;

/**
 * Makes sure that a gate has gone. No answer to the patch proves that, since another webhook can
 * put the gate back. Only the pod does, as the watch or a read shows it.
 */
@NullMarked
final class ReleaseProofs {
  private final PodCalls calls;
  private final FailedReleases failures;
  private final GateMetrics metrics;

  ReleaseProofs(PodCalls calls, FailedReleases failures, GateMetrics metrics) {
    this.calls = calls;
    this.failures = failures;
    this.metrics = metrics;
  }

  /** Takes the watch's word on a pod that the roster has just been told of. */
  void seen(GroupState state, String name, Field pod) {
    if (state.hasLifts()
        && state.roster().unproven(name).isEmpty()
        && state.lifts().settle(name)
        && pod.isPresent()
        && !Pods.hasGate(pod, Keys.POD_GROUP_GATE)) {
      metrics.released(pod);
    }
  }

  /**
   * Reads the pods whose release the watch has not shown in time, and lines up again those that
   * still have their gate.
   */
  void readOverdue(GroupState state) {
    if (!state.hasLifts()) {
      return;
    }
    List<String> overdue = state.lifts().overdue(Decider.BATCH);
    List<Field> pods =
        overdue.stream().flatMap(name -> state.roster().unproven(name).stream()).toList();
    List<CompletableFuture<Boolean>> reads = Lists.map(pods, calls::startRead);
    PodCalls.awaitAllBut(0, reads);
    List<Boolean> held = Lists.map(reads, PodCalls::resultOf);
    overdue.forEach(state.lifts()::settle);
    for (int i = 0; i < pods.size(); i++) {
      if (held.get(i)) {
        failures.putBack(pods.get(i), state);
      } else {
        metrics.released(pods.get(i));
      }
    }
  }
}
