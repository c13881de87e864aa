package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.judge.Waiting;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Resources;
import io.podmuster.model.Registry;

/**
 * Estimates the heap that a cached object costs the leader, with what its controllers remember of
 * it. {@code make bench} compares the sum with the real heap.
 */
final class HeapEstimate {
  /** The gate's state for a group. */
  static final long GROUP = 1500;

  /** The handle, the map's entry and the name. */
  private static final long ENTRY = 240;

  /** The gate's note of a member, and the indexes. */
  private static final long POD = 400;

  /** What the watchdog's rules looked up for a waiting workload. */
  private static final long WAITING = 900;

  /** One amount of a member's requests, without its name. */
  private static final long AMOUNT = 140;

  /** Requests up to this size are the usual ones, which many pods share. */
  private static final long SHARED_REQUESTS = 1000;

  private final Kind kind;
  private final Registry registry;

  HeapEstimate(Kind kind, Registry registry) {
    this.kind = kind;
    this.registry = registry;
  }

  Kind kind() {
    return kind;
  }

  long of(Field packed) {
    return ENTRY
        + Packed.storedBytes(packed)
        + (kind.equals(Kinds.POD) ? POD + ofRequests(packed) : 0)
        + (Waiting.isWaitingWorkload(registry, kind, packed) ? WAITING : 0);
  }

  private static long ofRequests(Field pod) {
    long bytes = 0;
    for (String name : Resources.ofPod(pod).amounts().keySet()) {
      bytes += AMOUNT + name.length();
    }
    return Math.max(0, bytes - SHARED_REQUESTS);
  }
}
