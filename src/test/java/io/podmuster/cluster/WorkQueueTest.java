package io.podmuster.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.testing.Await;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
  @Test
  void aKeyAddedWhileItRunsIsHandledOnceMoreAndNeverTwiceAtOnce() throws InterruptedException {
    Semaphore started = new Semaphore(0);
    Semaphore mayFinish = new Semaphore(0);
    List<String> log = new CopyOnWriteArrayList<>();
    try (WorkQueue<String> queue =
        new WorkQueue<>(
            "test",
            4,
            key -> {
              log.add("start");
              started.release();
              mayFinish.acquireUninterruptibly();
              log.add("end");
            })) {
      queue.add("a");
      started.acquire();
      queue.add("a");
      queue.add("a");
      mayFinish.release(3);

      Await.untilAsserted(() -> assertThat(log).containsExactly("start", "end", "start", "end"));
      assertThat(queue.depth()).isZero();
    }
  }

  @Test
  void aFailingKeyIsRetriedUntilItSucceeds() {
    AtomicInteger attempts = new AtomicInteger();
    try (WorkQueue<String> queue =
        new WorkQueue<>(
            "test",
            1,
            key -> {
              if (attempts.incrementAndGet() < 3) {
                throw new ApiException(409, Field.ABSENT);
              }
            })) {
      queue.add("a");

      Await.untilAsserted(() -> assertThat(attempts).hasValue(3));
    }
  }

  @Test
  void nothingBringsAKeyBackBeforeItsRetryAfterAndItsThreadServesOthers() {
    List<String> handled = new CopyOnWriteArrayList<>();
    List<Long> times = new CopyOnWriteArrayList<>();
    try (WorkQueue<String> queue =
        new WorkQueue<>(
            "test",
            1,
            key -> {
              times.add(System.nanoTime());
              handled.add(key);
              if (handled.size() == 1) {
                throw new ApiException(429, Field.ABSENT, "1");
              }
            })) {
      queue.add("throttled");
      queue.add("other");
      Await.until("the other key", () -> handled.contains("other"));
      queue.add("throttled");
      queue.addAfter("throttled", Duration.ZERO);

      Await.untilAsserted(
          () -> assertThat(handled).containsExactly("throttled", "other", "throttled"));
      assertThat(Duration.ofNanos(times.get(2) - times.get(0)))
          .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }
  }

  @Test
  void backoffStaysUnderItsCap() {
    assertThat(new Backoff(Duration.ofMillis(100), Duration.ofSeconds(10)).after(Integer.MAX_VALUE))
        .isBetween(Duration.ofSeconds(8), Duration.ofSeconds(10));
  }
}
