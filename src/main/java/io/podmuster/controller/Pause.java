package io.podmuster.controller;

import io.podmuster.cluster.Backoff;
import java.time.Duration;
import org.jspecify.annotations.NullMarked;

/**
 * The backoff of a write that keeps failing. Unlike a work queue's it outlasts events, which a
 * webhook that undoes each write would otherwise turn into a hot loop.
 */
@NullMarked
final class Pause {
  private static final Backoff BACKOFF =
      new Backoff(Duration.ofMillis(100), Duration.ofSeconds(10));

  private int failures;
  private long until = System.nanoTime();

  /** Failures during a pause count as the one that began it. */
  void begin(Duration atLeast) {
    if (!isOn()) {
      failures++;
      until = System.nanoTime() + Math.max(BACKOFF.after(failures).toNanos(), atLeast.toNanos());
    }
  }

  boolean isOn() {
    return !left().isZero();
  }

  Duration left() {
    return Duration.ofNanos(Math.max(0, until - System.nanoTime()));
  }

  int failures() {
    return failures;
  }
}
