package io.podmuster.cluster;

/** Work that one replica at a time should do. It must stay correct if two do it for a moment. */
@FunctionalInterface
public interface LeaderTask {
  /**
   * Starts the work without blocking, each time this replica becomes leader. Closing the result
   * stops it.
   */
  AutoCloseable lead();
}
