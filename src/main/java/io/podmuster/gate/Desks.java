package io.podmuster.gate;

import io.podmuster.json.Packed;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.NullMarked;

/**
 * Lets only a few workers compute at a time. A new leader has every group to decide, and all its
 * workers at once would take the heap and the CPU from the webhook.
 */
@NullMarked
final class Desks {
  private final Semaphore free;

  /** The tree of one object can take 25 MB, so work on such an object has a single desk. */
  private final Semaphore large = new Semaphore(1, true);

  Desks(int count) {
    free = new Semaphore(count, true);
  }

  <T> T use(Supplier<T> work) {
    Turn turn = new Turn();
    try {
      return Packed.reading(work, turn::moveToLargeDesk);
    } finally {
      turn.desk.release();
    }
  }

  private final class Turn {
    private Semaphore desk = free;

    Turn() {
      desk.acquireUninterruptibly();
    }

    void moveToLargeDesk() {
      if (!desk.equals(large)) {
        desk.release();
        large.acquireUninterruptibly();
        desk = large;
      }
    }
  }
}
