package io.podmuster.offload;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.LongConsumer;

/** The memory that the groups of all endpoints share while they are being worked on. */
final class GroupMemory {
  /** What each worker may use without asking, so that small groups never wait for large ones. */
  private static final long FREE_BYTES = 2 << 20;

  /** The group that asked first may exceed this, up to its own limits, so one always gets done. */
  private static final long SHARED_BYTES = 16 << 20;

  /** Other groups hold the memory. The work is dropped, and begun again later. */
  static final class Taken extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private Taken() {
      super("other groups hold the memory for offloading", null, false, false);
    }
  }

  /** In the order in which they first asked. */
  private final Set<Share> borrowers = new LinkedHashSet<>();

  private long lent;

  /** What one look at one group uses. */
  final class Share implements LongConsumer, AutoCloseable {
    private long used;
    private long borrowed;

    @Override
    public void accept(long bytes) {
      used += bytes;
      if (used <= FREE_BYTES) {
        return;
      }
      synchronized (GroupMemory.this) {
        borrowers.add(this);
        if (lent + bytes > SHARED_BYTES && !borrowers.iterator().next().equals(this)) {
          close();
          throw new Taken();
        }
        lent += bytes;
        borrowed += bytes;
      }
    }

    @Override
    public void close() {
      synchronized (GroupMemory.this) {
        borrowers.remove(this);
        lent -= borrowed;
        borrowed = 0;
      }
    }
  }

  Share share() {
    return new Share();
  }
}
