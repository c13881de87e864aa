package io.podmuster.gate;

import io.podmuster.cluster.Backoff;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.NullMarked;

/**
 * The backoff of a write that keeps failing. Unlike a work queue's it outlasts events, which a
 * webhook that undoes each write would otherwise turn into a hot loop.
 */
@NullMarked
final class Pause {
  private static final Backoff BACKOFF =
      new Backoff(Duration.ofMillis(100), Duration.ofSeconds(10));

  private final LongSupplier nanoTime;
  private int failures;
  private long until;

  Pause(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    this.until = nanoTime.getAsLong();
  }

  /** Failures during a pause count as the one that began it. */
  void begin(Duration atLeast) {
    if (!isOn()) {
      failures++;
      until = nanoTime.getAsLong() + Math.max(BACKOFF.after(failures).toNanos(), atLeast.toNanos());
    }
  }

  boolean isOn() {
    return !left().isZero();
  }

  Duration left() {
    return Duration.ofNanos(Math.max(0, until - nanoTime.getAsLong()));
  }

  int failures() {
    return failures;
  }
}
