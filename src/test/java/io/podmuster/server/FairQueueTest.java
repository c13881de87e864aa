package io.podmuster.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FairQueueTest {
  private final Deque<Runnable> thread = new ArrayDeque<>();
  private final FairQueue queue = new FairQueue(thread::add, 3);
  private final List<String> ran = new ArrayList<>();

  @Test
  void namespacesTakeTurns() {
    Stream.of("a1", "a2", "a3", "b1", "c1", "b2").forEach(this::submit);
    thread.forEach(Runnable::run);

    assertThat(ran).containsExactly("a1", "b1", "c1", "a2", "b2", "a3");
    assertThat(queue.size()).isZero();
  }

  @Test
  void onlyTheNamespaceThatHasTooManyWaitingIsTurnedAway() {
    Stream.of("a1", "a2", "a3").forEach(this::submit);

    assertThatThrownBy(() -> submit("a4")).isInstanceOf(Rejection.class);
    submit("b1");
    assertThat(queue.size()).isEqualTo(4);
  }

  private void submit(String task) {
    queue.submit(task.substring(0, 1), () -> ran.add(task));
  }
}
