package io.podmuster.server;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the heap that reviews in flight hold. Large reviews may fill only two thirds of it, so
 * they cannot crowd out the ordinary ones. A namespace with several reviews may hold no more than
 * it leaves free, so it cannot crowd out another.
 */
final class MemoryBudget {
  /** Some twenty times a pod's review. */
  static final int ORDINARY_BYTES = 128 << 10;

  private final long capacity;
  private final Map<String, Long> byNamespace = new HashMap<>();
  private long held;

  MemoryBudget(long capacity) {
    this.capacity = capacity;
  }

  synchronized long held() {
    return held;
  }

  Share share() {
    return new Share();
  }

  /** What one request holds. */
  final class Share {
    private long bytes;
    private @Nullable String namespace;

    /** Takes more, or nothing if the budget is spent. */
    boolean take(long more) {
      synchronized (MemoryBudget.this) {
        long ceiling = bytes + more > ORDINARY_BYTES * 4L ? capacity / 3 * 2 : capacity;
        if (held + more > ceiling || !isFair(more)) {
          return false;
        }
        add(more);
        return true;
      }
    }

    /** Counts the share against a namespace from now on. False if that then holds too much. */
    boolean assign(String owner) {
      synchronized (MemoryBudget.this) {
        long own = bytes;
        add(-own);
        namespace = owner;
        add(own);
        return isFair(0);
      }
    }

    void release() {
      synchronized (MemoryBudget.this) {
        add(-bytes);
      }
    }

    private boolean isFair(long more) {
      long together = namespace == null ? bytes : byNamespace.getOrDefault(namespace, 0L);
      return together == bytes || together + more <= capacity - held - more;
    }

    private void add(long more) {
      bytes += more;
      held += more;
      if (namespace != null && byNamespace.merge(namespace, more, Long::sum) == 0) {
        byNamespace.remove(namespace);
      }
    }
  }
}
