package io.podmuster.gate;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Events;
import io.podmuster.cluster.FailureLog;
import io.podmuster.gate.plan.Action;
import io.podmuster.gate.plan.GroupKey;
import io.podmuster.gate.plan.Reason;
import io.podmuster.gate.plan.Roster;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import java.time.Duration;
import org.jspecify.annotations.NullMarked;

/** Counts and reports a release that left the gate in place, and lines its pod up again. */
@NullMarked
final class FailedReleases {
  private final Events events;
  private final GateMetrics metrics;
  private final FailureLog log = new FailureLog(Releases.class);

  FailedReleases(Events events, GateMetrics metrics) {
    this.events = events;
    this.metrics = metrics;
  }

  void refused(Lift lift, ApiException refusal, Roster roster) {
    metrics.releaseFailed();
    boolean oftenPasses = refusal.code() == 0 || refusal.code() == 429 || refusal.isConflict();
    if (!oftenPasses || lift.isRetry()) {
      tell(lift.pod(), String.valueOf(refusal.getMessage()));
    }
    roster.refused(lift.podName());
  }

  void putBack(Field pod, GroupState state) {
    metrics.releaseFailed();
    tell(pod, Action.Release.PUT_BACK);
    state.roster().refused(Meta.name(pod));
    backOff(state, Action.Release.PUT_BACK);
  }

  void backOff(GroupState state, String why) {
    GroupKey key = state.roster().key();
    Pause pause = state.lifts().pause();
    if (!pause.isOn()) {
      pause.begin(Duration.ZERO);
      log.refused(key.namespace(), "The release of pods into " + key, pause.failures(), why);
    }
  }

  private void tell(Field pod, String why) {
    events.recordRefusal(
        pod,
        Reason.RELEASE_REFUSED.toString(),
        "Could not lift the gate %s, and will try again: %s".formatted(Keys.POD_GROUP_GATE, why));
  }
}
