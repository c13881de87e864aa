package io.podmuster.gate;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Events;
import io.podmuster.cluster.FailureLog;
import io.podmuster.cluster.FairPool;
import io.podmuster.cluster.PatchType;
import io.podmuster.gate.Lift.Answer;
import io.podmuster.gate.Lift.Outcome;
import io.podmuster.gate.plan.Action;
import io.podmuster.gate.plan.Decider;
import io.podmuster.gate.plan.GroupKey;
import io.podmuster.gate.plan.Reason;
import io.podmuster.gate.plan.Roster;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;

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
   * @param standsAlone whether the decision holds no other write. It may then end before the
   *     batch's slowest answers, and the next one must take those, here or in {@link #finish}
   * @throws ApiException if a refusal says when to try again
   */
  Progress perform(List<Action.Release> batch, GroupState state, boolean standsAlone) {
    Roster roster = state.roster();
    Pause pause = state.lifts().pause();
    boolean paused = pause.isOn();
    List<Action.Release> due =
        batch.stream().filter(each -> !paused || !roster.wasRefused(nameOf(each))).toList();
    if (due.isEmpty()) {
      return new Progress(false, Optional.of(finish(state) ? Duration.ZERO : pause.left()));
    }
    long deadline = state.now() + FRESH.toNanos();
    for (Action.Release release : due) {
      state
          .lifts()
          .started(
              new Lift(
                  release.pod(),
                  roster.wasRefused(nameOf(release)),
                  start(roster.key(), () -> lift(release, state, deadline))));
      roster.released(release);
    }
    boolean isFull = batch.size() == Decider.BATCH;
    boolean overlaps = standsAlone && isFull && roster.hasHeldPods();
    List<Answer> answers = takeAnswers(state, overlaps ? WRITERS_PER_NAMESPACE - 1 : 0);
    boolean moved = Lists.any(answers, Answer::isProgress);
    if (!moved) {
      refusals(answers)
          .findFirst()
          .ifPresent(first -> backOff(state, String.valueOf(first.getMessage())));
    }
    heedRetryAfter(answers, state);
    boolean more = isFull || due.size() < batch.size() || !Lists.all(answers, Answer::isProgress);
    return new Progress(moved, more ? Optional.of(Duration.ZERO) : Optional.empty());
  }

  /**
   * Waits for the patches that an earlier decision left under way, and says if there were any.
   *
   * @throws ApiException if a refusal says when to try again
   */
  boolean finish(GroupState state) {
    if (!state.hasLiftsUnderWay()) {
      return false;
    }
    heedRetryAfter(takeAnswers(state, 0), state);
    return true;
  }

  private List<Answer> takeAnswers(GroupState state, int mostLeft) {
    awaitAllBut(mostLeft, Lists.map(state.lifts().underWay(), Lift::answer));
    List<Answer> answers = new ArrayList<>();
    for (Lift lift : state.lifts().takeAnswered()) {
      Answer answer = resultOf(lift.answer());
      answers.add(answer);
      if (answer.refusal() != null) {
        refused(lift, answer.refusal(), state.roster());
      } else if (answer.outcome() == Outcome.LATE) {
        state.roster().lineUp(lift.podName(), lift.isRetry());
      } else if (answer.outcome() == Outcome.ACCEPTED) {
        state.lifts().accepted(lift.podName());
      }
    }
    return answers;
  }

  private void heedRetryAfter(List<Answer> answers, GroupState state) {
    Optional<ApiException> refusal =
        refusals(answers).filter(each -> each.retryAfter().isPresent()).findFirst();
    if (refusal.isPresent()) {
      // Taken after the rest, the other answers would call for a second one.
      takeAnswers(state, 0);
      throw refusal.get();
    }
  }

  private static Stream<ApiException> refusals(List<Answer> answers) {
    return answers.stream().flatMap(answer -> Stream.ofNullable(answer.refusal()));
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
    } catch (RuntimeException e) {
      // The roster counts the pod as released until an answer says otherwise.
      return new Answer(Outcome.REFUSED, ApiException.unsent(e));
    }
  }

  private boolean hasLeft(Field pod) {
    try {
      return !isHeld(pod);
    } catch (RuntimeException unknown) {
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
    List<CompletableFuture<Boolean>> reads =
        Lists.map(pods, pod -> start(roster.key(), () -> isHeld(pod)));
    awaitAllBut(0, reads);
    List<Boolean> held = Lists.map(reads, Releases::resultOf);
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

  private void refused(Lift lift, ApiException refusal, Roster roster) {
    metrics.releaseFailed();
    boolean oftenPasses = refusal.code() == 0 || refusal.code() == 429 || refusal.isConflict();
    if (!oftenPasses || lift.isRetry()) {
      tell(lift.pod(), String.valueOf(refusal.getMessage()));
    }
    roster.refused(lift.podName());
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

  private <T> CompletableFuture<T> start(GroupKey key, Supplier<T> call) {
    return CompletableFuture.supplyAsync(call, task -> writers.execute(key.namespace(), task));
  }

  private static <T> void awaitAllBut(int mostLeft, List<CompletableFuture<T>> calls) {
    CountDownLatch enough = new CountDownLatch(Math.max(0, calls.size() - mostLeft));
    calls.forEach(call -> call.whenComplete((result, failure) -> enough.countDown()));
    try {
      enough.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the term of leadership has ended");
    }
  }

  private static <T> T resultOf(CompletableFuture<T> call) {
    try {
      return call.join();
    } catch (CompletionException e) {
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
