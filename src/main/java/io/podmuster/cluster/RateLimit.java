package io.podmuster.cluster;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** A token bucket that gives out turns in the order in which they are asked for. */
final class RateLimit {
  private final long interval;
  private final long headStart;
  private final LongSupplier nanoTime;
  private long nextTurn;

  RateLimit(int perSecond, int burst, LongSupplier nanoTime) {
    this.interval = TimeUnit.SECONDS.toNanos(1) / perSecond;
    this.headStart = interval * (burst - 1);
    this.nanoTime = nanoTime;
    this.nextTurn = nanoTime.getAsLong() - headStart;
  }

  /** Takes the next turn, and says how long it is until then. */
  synchronized Duration reserve() {
    long now = nanoTime.getAsLong();
    long untilTurn = Math.max(nextTurn - now, -headStart);
    nextTurn = now + untilTurn + interval;
    return Duration.ofNanos(Math.max(untilTurn, 0));
  }
}
