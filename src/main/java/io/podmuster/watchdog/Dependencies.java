package io.podmuster.watchdog;

import io.podmuster.judge.RecordingView.Read;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Which workloads looked at which objects when they were last judged. */
final class Dependencies {
  private final Map<Read, Set<Read>> readsByWorkload = new HashMap<>();
  private final Map<Read, Set<Read>> workloadsByRead = new HashMap<>();

  /** Says whether any of the reads is new for the workload. */
  synchronized boolean replace(Read workload, Set<Read> reads) {
    Set<Read> old =
        Objects.requireNonNullElse(
            reads.isEmpty()
                ? readsByWorkload.remove(workload)
                : readsByWorkload.put(workload, reads),
            Set.of());
    for (Read read : old) {
      workloadsByRead.computeIfPresent(
          read,
          (unused, workloads) ->
              workloads.remove(workload) && workloads.isEmpty() ? null : workloads);
    }
    reads.forEach(
        read -> workloadsByRead.computeIfAbsent(read, unused -> new HashSet<>()).add(workload));
    return !old.containsAll(reads);
  }

  synchronized boolean isRead(Read read) {
    return workloadsByRead.containsKey(read);
  }

  synchronized List<Read> readersOf(Read read) {
    return List.copyOf(workloadsByRead.getOrDefault(read, Set.of()));
  }
}
