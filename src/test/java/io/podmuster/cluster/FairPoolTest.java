package io.podmuster.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Await;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FairPoolTest {
  private final Semaphore answer = new Semaphore(0);

  @Test
  void aHundredNamespacesThatHangLeaveAThreadForAnother() {
    AtomicInteger done = new AtomicInteger();
    try (FairPool pool = new FairPool("test", 256, 16)) {
      for (int task = 0; task < 100 * 160; task++) {
        pool.execute("hanging-" + task / 160, answer::acquireUninterruptibly);
      }
      for (int task = 0; task < 50; task++) {
        pool.execute("healthy", done::incrementAndGet);
      }

      Await.untilAsserted(() -> assertThat(done).hasValue(50));
    } finally {
      answer.release(256);
    }
  }

  @Test
  void aNamespaceAloneRunsAsManyTasksAsItMayAndNoMore() {
    try (FairPool pool = new FairPool("test", 256, 16)) {
      for (int task = 0; task < 160; task++) {
        pool.execute("hanging", answer::acquireUninterruptibly);
      }

      Await.untilAsserted(() -> assertThat(answer.getQueueLength()).isEqualTo(16));
    } finally {
      answer.release(160);
    }
  }

  @Test
  void namespacesTakeTurns() {
    List<String> order = new CopyOnWriteArrayList<>();
    try (FairPool pool = new FairPool("test", 1, 1)) {
      pool.execute("first", answer::acquireUninterruptibly);
      List.of("a", "a", "a", "b", "b").forEach(name -> pool.execute(name, () -> order.add(name)));
      answer.release();

      Await.untilAsserted(() -> assertThat(order).containsExactly("a", "b", "a", "b", "a"));
    }
  }
}
