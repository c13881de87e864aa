package io.podmuster.watchdog;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.judge.RecordingView.Read;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Fetches waiting pods, of which the cache keeps too little to judge them, and remembers as many as
 * fit. For one thread.
 */
final class FullPodCache {
  /** Some 3,000 pods. Any others are fetched again each time that they are judged. */
  private static final long MOST_BYTES = 8 << 20;

  private final Cluster cluster;
  private final Map<Read, Field> packed = new HashMap<>();
  private long bytes;

  FullPodCache(Cluster cluster) {
    this.cluster = cluster;
  }

  Optional<Field> of(Read key, Field cached) {
    Field known = Packed.unpack(packed.getOrDefault(key, Field.ABSENT));
    if (Meta.resourceVersion(known).equals(Meta.resourceVersion(cached))) {
      return Optional.of(known);
    }
    forget(key);
    Optional<Field> pod = fetch(key);
    if (pod.isPresent() && bytes < MOST_BYTES) {
      Field kept = Packed.pack(pod.get());
      packed.put(key, kept);
      bytes += Packed.storedBytes(kept);
    }
    return pod;
  }

  void forget(Read key) {
    Field known = packed.remove(key);
    if (known != null) {
      bytes -= Packed.storedBytes(known);
    }
  }

  private Optional<Field> fetch(Read key) {
    try {
      return cluster.get(Kinds.POD, key.namespace(), key.name());
    } catch (ApiException e) {
      // Asking again would not make it smaller.
      if (e.isTooLarge()) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
