package io.podmuster.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.Packed;
import io.podmuster.testing.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DesksTest {
  private static Field packed(int characters) {
    return Packed.pack(Field.of(Json.object().put("text", "x".repeat(characters))));
  }

  @Test
  void largeObjectsTakeTurnsAndKeepNoOrdinaryWorkWaiting() throws InterruptedException {
    Desks desks = new Desks(2);
    AtomicInteger reading = new AtomicInteger();
    CompletableFuture<Boolean> finish = new CompletableFuture<>();
    List<Thread> workers = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      Field large = packed(200_000);
      workers.add(
          new Thread(
              () ->
                  desks.use(
                      () ->
                          large.get("text").isPresent()
                              && reading.incrementAndGet() > 0
                              && finish.join())));
    }
    workers.forEach(Thread::start);
    Await.until(
        "every worker to wait",
        () ->
            workers.stream().allMatch(worker -> worker.getState() == Thread.State.WAITING)
                && reading.get() > 0);

    assertThat(desks.use(() -> packed(10).get("text").text())).hasSize(10);
    assertThat(reading).hasValue(1);

    finish.complete(true);
    for (Thread worker : workers) {
      worker.join();
    }
    assertThat(reading).hasValue(4);
  }
}
