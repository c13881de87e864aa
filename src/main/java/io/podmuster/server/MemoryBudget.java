package io.podmuster.server;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the heap that reviews in flight hold. Large reviews may fill only two thirds of it, so
 * they cannot crowd out the ordinary ones.
 */
final class MemoryBudget {
  /** Some twenty times a pod's review. */
  static final int ORDINARY_BYTES = 128 << 10;

  private final long capacity;
  private final AtomicLong held = new AtomicLong();

  MemoryBudget(long capacity) {
    this.capacity = capacity;
  }

  long held() {
    return held.get();
  }

  Share share() {
    return new Share();
  }

  /** What one request holds. */
  final class Share {
    private final AtomicLong bytes = new AtomicLong();

    /** Takes more, or nothing if the budget is spent. */
    boolean take(long more) {
      long ceiling = bytes.get() + more > ORDINARY_BYTES * 4L ? capacity / 3 * 2 : capacity;
      long before = held.getAndUpdate(now -> now + more > ceiling ? now : now + more);
      if (before + more > ceiling) {
        return false;
      }
      bytes.addAndGet(more);
      return true;
    }

    void release() {
      held.addAndGet(-bytes.getAndSet(0));
    }
  }
}
