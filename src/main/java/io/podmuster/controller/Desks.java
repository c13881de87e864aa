package io.podmuster.controller;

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

  Desks(int count) {
    free = new Semaphore(count, true);
  }

  <T> T use(Supplier<T> work) {
    free.acquireUninterruptibly();
    try {
      return work.get();
    } finally {
      free.release();
    }
  }
}
