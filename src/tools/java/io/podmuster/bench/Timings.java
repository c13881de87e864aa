package io.podmuster.bench;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** How long each of a number of calls took, and all of them together. */
final class Timings {
  private final long[] sorted;
  private final long wallNanos;

  Timings(long[] nanos, long wallNanos) {
    this.sorted = Arrays.stream(nanos).sorted().toArray();
    this.wallNanos = wallNanos;
  }

  static double secondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  static void pause(double seconds) {
    LockSupport.parkNanos((long) (seconds * 1e9));
  }

  static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  double seconds() {
    return wallNanos / 1e9;
  }

  double perSecond() {
    return sorted.length / seconds();
  }

  /** In milliseconds, by nearest rank. */
  double percentile(int percent) {
    return sorted[(sorted.length * percent + 99) / 100 - 1] / 1e6;
  }

  @Override
  public String toString() {
    return Table.text("median %.1f ms, slowest %.0f ms", percentile(50), percentile(100));
  }
}
