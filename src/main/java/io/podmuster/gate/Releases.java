package io.podmuster.gate;

import io.podmuster.cluster.ApiException;
import io.podmuster.gate.Lift.Answer;
import io.podmuster.gate.Lift.Outcome;
import io.podmuster.gate.plan.Action;
import io.podmuster.gate.plan.Decider;
import io.podmuster.gate.plan.Roster;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;

/** Lifts gates in batches, one write a pod. {@link ReleaseProofs} sees that they have gone. */
@NullMarked
final class Releases {
  /** A patch that has waited longer for its turn is decided anew: its group may have gone. */
  private static final Duration FRESH = Duration.ofSeconds(1);

  /** With no more patches under way than this, the namespace has a thread for the next batch. */
  private static final int MOST_LEFT = PodCalls.PER_NAMESPACE - 1;

  /**
   * @param moved whether a patch was accepted
   * @param again when the batch calls for another decision
   */
  record Progress(boolean moved, Optional<Duration> again) {}

  private final PodCalls calls;
  private final FailedReleases failures;

  Releases(PodCalls calls, FailedReleases failures) {
    this.calls = calls;
    this.failures = failures;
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
                  calls.startLift(release, () -> state.now() - deadline > 0)));
      roster.released(release);
    }
    boolean isFull = batch.size() == Decider.BATCH;
    PodCalls.awaitAllBut(standsAlone ? MOST_LEFT : 0, awaited(state));
    if (!isFull || !roster.hasHeldPods()) {
      PodCalls.awaitAllBut(0, awaited(state), state::hasNewPods);
    }
    List<Answer> answers = takeAnswers(state);
    heedRefusals(answers, state);
    boolean more =
        isFull
            || due.size() < batch.size()
            || state.hasLiftsUnderWay()
            || !Lists.all(answers, Answer::isProgress);
    return new Progress(
        Lists.any(answers, Answer::isProgress),
        more ? Optional.of(Duration.ZERO) : Optional.empty());
  }

  /**
   * Waits for the patches that an earlier decision left under way, or until new pods call for
   * another decision. Says if there were any.
   *
   * @throws ApiException if a refusal says when to try again
   */
  boolean finish(GroupState state) {
    if (!state.hasLiftsUnderWay()) {
      return false;
    }
    PodCalls.awaitAllBut(0, awaited(state), state::hasNewPods);
    heedRefusals(takeAnswers(state), state);
    return true;
  }

  private static List<CompletableFuture<Answer>> awaited(GroupState state) {
    return Lists.map(state.lifts().underWay(), Lift::answer);
  }

  private List<Answer> takeAnswers(GroupState state) {
    List<Answer> answers = new ArrayList<>();
    for (Lift lift : state.lifts().takeAnswered()) {
      Answer answer = PodCalls.resultOf(lift.answer());
      answers.add(answer);
      if (answer.refusal() != null) {
        failures.refused(lift, answer.refusal(), state.roster());
      } else if (answer.outcome() == Outcome.LATE) {
        state.roster().lineUp(lift.podName(), lift.isRetry());
      } else if (answer.outcome() == Outcome.ACCEPTED) {
        state.lifts().accepted(lift.podName());
      }
    }
    return answers;
  }

  private void heedRefusals(List<Answer> answers, GroupState state) {
    if (!Lists.any(answers, Answer::isProgress)) {
      refusals(answers)
          .findFirst()
          .ifPresent(first -> failures.backOff(state, String.valueOf(first.getMessage())));
    }
    Optional<ApiException> refusal =
        refusals(answers).filter(each -> each.retryAfter().isPresent()).findFirst();
    if (refusal.isPresent()) {
      // Taken after the rest, the other answers would call for a second one.
      PodCalls.awaitAllBut(0, awaited(state));
      takeAnswers(state);
      throw refusal.get();
    }
  }

  private static Stream<ApiException> refusals(List<Answer> answers) {
    return answers.stream().flatMap(answer -> Stream.ofNullable(answer.refusal()));
  }

  private static String nameOf(Action.Release release) {
    return Meta.name(release.pod());
  }
}
