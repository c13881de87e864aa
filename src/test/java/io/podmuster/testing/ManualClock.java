package io.podmuster.testing;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** Replaces {@link System#nanoTime}, and moves only when told to. */
public final class ManualClock implements LongSupplier {
  /** The real one may start anywhere, so this one overflows within its first second. */
  private final AtomicLong nanos = new AtomicLong(Long.MAX_VALUE - 500_000_000);

  public void advance(Duration time) {
    nanos.addAndGet(time.toNanos());
  }

  @Override
  public long getAsLong() {
    return nanos.get();
  }
}
