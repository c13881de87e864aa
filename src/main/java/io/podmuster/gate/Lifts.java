package io.podmuster.gate;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.NullMarked;

/** The releases of one group that are not settled. */
@NullMarked
final class Lifts {
  /** A watch that has not shown a release by then is lagging, or has nothing to show. */
  private static final Duration PROOF = Duration.ofSeconds(2);

  /** The patches whose answers have not been taken yet, by pod. */
  private final Map<String, Lift> underWay = new LinkedHashMap<>();

  /** When each pod's patch was accepted, the oldest first. */
  private final Map<String, Long> unproven = new LinkedHashMap<>();

  /** Holds back the pods that have been refused. A new pod gets its first attempt at once. */
  private final Pause pause;

  private final LongSupplier nanoTime;

  Lifts(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    this.pause = new Pause(nanoTime);
  }

  Pause pause() {
    return pause;
  }

  void started(Lift lift) {
    underWay.put(lift.podName(), lift);
  }

  boolean anyUnderWay() {
    return !underWay.isEmpty();
  }

  List<Lift> underWay() {
    return List.copyOf(underWay.values());
  }

  /** Those that have their answer, which are no longer under way after this. */
  List<Lift> takeAnswered() {
    List<Lift> answered =
        underWay.values().stream().filter(each -> each.answer().isDone()).toList();
    answered.forEach(each -> underWay.remove(each.podName()));
    return answered;
  }

  void accepted(String pod) {
    unproven.putIfAbsent(pod, nanoTime.getAsLong());
  }

  /** Returns whether the pod's release was waiting for its answer or its proof. */
  boolean settle(String pod) {
    return underWay.remove(pod) != null || unproven.remove(pod) != null;
  }

  /** The pods that the watch should have shown as released by now. */
  List<String> overdue(int most) {
    return unproven.entrySet().stream()
        .takeWhile(each -> untilProof(each.getValue()).isZero())
        .limit(most)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Empty if no release waits for its proof. */
  Optional<Duration> untilOverdue() {
    return unproven.values().stream().findFirst().map(this::untilProof);
  }

  private Duration untilProof(long acceptedAt) {
    return Duration.ofNanos(Math.max(0, acceptedAt + PROOF.toNanos() - nanoTime.getAsLong()));
  }
}
