package io.podmuster.testing;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;

/**
 * Polls for what the cluster does in its own time. The limit is generous, and costs only a test
 * that fails.
 */
public final class Await {
  private static final Duration LIMIT = Duration.ofSeconds(Long.getLong("e2e.timeoutSeconds", 120));

  private Await() {}

  public static void until(String what, BooleanSupplier condition) {
    polling().alias(what).until(condition::getAsBoolean);
  }

  /** The first value that is acceptable. A failure shows the last one. */
  public static <T> T until(String what, Supplier<T> read, Predicate<T> acceptable) {
    return within(LIMIT, what, read, acceptable);
  }

  public static <T> T within(
      Duration limit, String what, Supplier<T> read, Predicate<T> acceptable) {
    AtomicReference<T> last = new AtomicReference<>();
    try {
      polling()
          .atMost(limit)
          .until(() -> acceptable.test(last.updateAndGet(previous -> read.get())));
    } catch (ConditionTimeoutException e) {
      throw new AssertionError("Gave up waiting for " + what + "; last saw " + last.get(), e);
    }
    return last.get();
  }

  public static void untilAsserted(ThrowingRunnable assertion) {
    polling().untilAsserted(assertion);
  }

  /** Fails as soon as the assertion does, at any time within the period. */
  public static void stays(Duration period, Runnable assertion) {
    long end = System.nanoTime() + period.toNanos();
    polling()
        .atMost(period.plus(LIMIT))
        .until(
            () -> {
              assertion.run();
              return System.nanoTime() - end >= 0;
            });
  }

  private static ConditionFactory polling() {
    return Awaitility.await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .atMost(LIMIT);
  }
}
