package io.podmuster.gate;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Events;
import io.podmuster.cluster.FailureLog;
import io.podmuster.cluster.FairPool;
import io.podmuster.cluster.PatchType;
import io.podmuster.gate.plan.Action;
import io.podmuster.gate.plan.Decider;
import io.podmuster.gate.plan.GroupKey;
import io.podmuster.gate.plan.Reason;
import io.podmuster.gate.plan.Roster;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Lifts gates, one write a pod. No answer to that write proves anything, since another webhook can
 * refuse it with any code or put the gate back. Only the pod does, as the watch or a read shows it.
 */
@NullMarked
final class Releases implements AutoCloseable {
  private static final int WRITERS = 256;
  private static final int WRITERS_PER_NAMESPACE = 16;

  /** A patch that has waited longer for its turn is decided anew: its group may have gone. */
  private static final Duration FRESH = Duration.ofSeconds(1);

  /**
   * @param moved whether a patch was accepted
   * @param again when the batch calls for another decision
   */
  record Progress(boolean moved, Optional<Duration> again) {}

  private enum Outcome {
    ACCEPTED,
    NEEDLESS,
    REFUSED,
    LATE
  }

  private record Answer(Outcome outcome, @Nullable ApiException refusal) {}

  private final Cluster cluster;
  private final Events events;
  private final GateMetrics metrics;
  private final FailureLog log = new FailureLog(Releases.class);
  private final FairPool writers = new FairPool("release", WRITERS, WRITERS_PER_NAMESPACE);

  Releases(Cluster cluster, Events events, GateMetrics metrics) {
    this.cluster = cluster;
    this.events = events;
    this.metrics = metrics;
  }

  /**
   * Waits for the whole batch, so that no write rests on an old decision.
   *
   * @throws ApiException if a refusal says when to try again
   */
  Progress perform(List<Action.Release> batch, GroupState state) {
    Roster roster = state.roster();
    Pause pause = state.lifts().pause();
    boolean paused = pause.isOn();
    List<Action.Release> due =
        batch.stream().filter(each -> !paused || !roster.wasRefused(nameOf(each))).toList();
    if (due.isEmpty()) {
      return new Progress(false, Optional.of(pause.left()));
    }
    long deadline = state.now() + FRESH.toNanos();
    List<Answer> answers = inParallel(roster.key(), due, release -> lift(release, state, deadline));
    List<ApiException> refusals = new ArrayList<>();
    int moved = 0;
    for (int i = 0; i < due.size(); i++) {
      Action.Release release = due.get(i);
      Answer answer = answers.get(i);
      if (answer.refusal() != null) {
        refusals.add(answer.refusal());
        refused(release.pod(), answer.refusal(), roster);
      } else if (answer.outcome() != Outcome.LATE) {
        moved++;
        roster.released(release);
        if (answer.outcome() == Outcome.ACCEPTED) {
          state.lifts().accepted(nameOf(release));
        }
      }
    }
    if (moved == 0 && !refusals.isEmpty()) {
      backOff(state, String.valueOf(refusals.get(0).getMessage()));
    }
    for (ApiException refusal : refusals) {
      if (refusal.retryAfter().isPresent()) {
        throw refusal;
      }
    }
    boolean more = batch.size() == Decider.BATCH || moved < batch.size();
    return new Progress(moved > 0, more ? Optional.of(Duration.ZERO) : Optional.empty());
  }

  private Answer lift(Action.Release release, GroupState state, long deadline) {
    if (state.now() - deadline > 0) {
      return new Answer(Outcome.LATE, null);
    }
    Field pod = release.pod();
    try {
      cluster.patchIgnoringAnswer(
          Kinds.POD, Meta.namespace(pod), Meta.name(pod), PatchType.STRATEGIC, release.patch());
      return new Answer(Outcome.ACCEPTED, null);
    } catch (ApiException e) {
      return e.isGoneOrReplaced() && hasLeft(pod)
          ? new Answer(Outcome.NEEDLESS, null)
          : new Answer(Outcome.REFUSED, e);
    }
  }

  private boolean hasLeft(Field pod) {
    try {
      return !isHeld(pod);
    } catch (ApiException unknown) {
      return false;
    }
  }

  /** No admission webhook sees a read. */
  private boolean isHeld(Field pod) {
    return Action.Release.isStillHeld(
        pod, cluster.get(Kinds.POD, Meta.namespace(pod), Meta.name(pod)).orElse(Field.ABSENT));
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
  void verify(GroupState state) {
    if (!state.hasLifts()) {
      return;
    }
    Roster roster = state.roster();
    List<String> overdue = state.lifts().overdue(Decider.BATCH);
    List<Field> pods = overdue.stream().flatMap(name -> roster.unproven(name).stream()).toList();
    List<Boolean> held = inParallel(roster.key(), pods, this::isHeld);
    overdue.forEach(state.lifts()::settle);
    for (int i = 0; i < pods.size(); i++) {
      Field pod = pods.get(i);
      if (held.get(i)) {
        metrics.releaseFailed();
        roster.refused(Meta.name(pod));
        tell(pod, Action.Release.PUT_BACK);
      } else {
        metrics.released(pod);
      }
    }
    if (held.contains(true)) {
      backOff(state, Action.Release.PUT_BACK);
    }
  }

  private void refused(Field pod, ApiException refusal, Roster roster) {
    metrics.releaseFailed();
    boolean oftenPasses = refusal.code() == 0 || refusal.code() == 429 || refusal.isConflict();
    if (!oftenPasses || roster.wasRefused(Meta.name(pod))) {
      tell(pod, String.valueOf(refusal.getMessage()));
    }
    roster.refused(Meta.name(pod));
  }

  private void tell(Field pod, String why) {
    events.recordRefusal(
        pod,
        Reason.RELEASE_REFUSED.toString(),
        "Could not lift the gate %s, and will try again: %s".formatted(Keys.POD_GROUP_GATE, why));
  }

  private void backOff(GroupState state, String why) {
    GroupKey key = state.roster().key();
    Pause pause = state.lifts().pause();
    if (!pause.isOn()) {
      pause.begin(Duration.ZERO);
      log.refused(key.namespace(), "The release of pods into " + key, pause.failures(), why);
    }
  }

  private <T, R> List<R> inParallel(GroupKey key, List<T> items, Function<T, R> call) {
    List<CompletableFuture<R>> calls =
        items.stream()
            .map(
                item ->
                    CompletableFuture.supplyAsync(
                        () -> call.apply(item), task -> writers.execute(key.namespace(), task)))
            .toList();
    try {
      CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new)).get();
      return calls.stream().map(CompletableFuture::join).toList();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the term of leadership has ended");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof ApiException refusal
          ? refusal
          : new IllegalStateException("a release failed", e);
    }
  }

  private static String nameOf(Action.Release release) {
    return Meta.name(release.pod());
  }

  @Override
  public void close() {
    writers.close();
  }
}
