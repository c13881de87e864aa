package io.podmuster.json;

import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ThreadLocal} for a value that is read thousands of times in a review. Without the
 * optimising compiler each read of a plain one is a native call.
 */
@NullMarked
final class PerThread<T> {
  private static final int PLACES = 256;

  /** Only its thread touches the value. */
  private static final class Slot<T> {
    final Thread thread = Thread.currentThread();
    @Nullable T value;
  }

  private final ThreadLocal<Slot<T>> slots = ThreadLocal.withInitial(Slot::new);

  /** By thread id, without a lock: a thread that finds another's slot looks up its own. */
  @SuppressWarnings("unchecked")
  private final @Nullable Slot<T>[] recent = (@Nullable Slot<T>[]) new Slot<?>[PLACES];

  @Nullable T get() {
    return slot().value;
  }

  void set(@Nullable T value) {
    slot().value = value;
  }

  private Slot<T> slot() {
    Thread thread = Thread.currentThread();
    int place = (int) thread.getId() & (PLACES - 1);
    Slot<T> slot = recent[place];
    if (slot == null || slot.thread != thread) {
      slot = slots.get();
      recent[place] = slot;
    }
    return slot;
  }
}
