package io.podmuster.e2e.offload;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.testing.Fixtures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One job behind the {@link InterLinkDouble}. It behaves as the Slurm plugin's {@code gang.go},
 * {@code prepare.go} and {@code Status.go} (ff7dfd4) say, with a test in the role of the programs.
 */
final class SlurmJob {
  final String id;
  final String app;
  final List<String> uids;
  private final boolean waitsForAll;
  private final Map<String, JsonNode> states = new HashMap<>();
  private final Set<String> started = new HashSet<>();

  /** The ranks whose script has written a status file. */
  private final Set<String> exited = new HashSet<>();

  private boolean isPurged;

  /**
   * @param waitsForAll whether rank 0 asked for that, of a plugin that knows how
   */
  SlurmJob(String id, String app, List<String> uids, boolean waitsForAll) {
    this.id = id;
    this.app = app;
    this.uids = uids;
    this.waitsForAll = waitsForAll;
    uids.forEach(uid -> states.put(uid, Fixtures.tree("{waiting: {}}")));
  }

  /** What a rank's own program does. */
  synchronized void set(int rank, String state) {
    String uid = uids.get(rank);
    JsonNode next = Fixtures.tree(state);
    states.replace(uid, next);
    started.add(uid);
    if (next.has("terminated")) {
      exited.add(uid);
      if (rank == 0 && !waitsForAll) {
        end(next.at("/terminated/exitCode").asInt());
      }
    }
  }

  /** Rank 0 comes last, so that its end cuts no other short. */
  synchronized void setAll(String state) {
    for (int rank = uids.size() - 1; rank >= 0; rank--) {
      set(rank, state);
    }
  }

  /** Ends the job. A rank without a status file is reported with the job's exit code. */
  synchronized void end(int exitCode) {
    JsonNode ended = Fixtures.tree("{terminated: {exitCode: " + exitCode + "}}");
    states.replaceAll((uid, state) -> exited.contains(uid) ? state : ended);
  }

  /** Slurm forgets the job, as it does {@code MinJobAge} after its end. The plugin does not. */
  synchronized void purge() {
    isPurged = true;
  }

  /** The site cancels a job when its last member is deleted. */
  synchronized boolean isCancelled() {
    return states.isEmpty();
  }

  synchronized void delete(String uid) {
    states.remove(uid);
  }

  synchronized Optional<JsonNode> state(String uid) {
    return Optional.ofNullable(states.get(uid));
  }

  /** Whether the plugin fails any status request that names this pod. */
  synchronized boolean breaksStatus(String uid) {
    return isPurged && states.containsKey(uid) && !exited.contains(uid);
  }

  /** The lines of the rank's job script, then those of its container. */
  synchronized List<String> log(String uid, String pod, String container) {
    List<String> lines = new ArrayList<>();
    if (started.contains(uid)) {
      lines.add("This pod %s/%s has been submitted to SLURM node n1.".formatted(pod, uid));
      if (exited.contains(uid)) {
        lines.add("2030-01-01T00:00:00+00:00 End of script, highest exit code 0...");
      }
      lines.addAll(List.of("started", "output of " + pod + "/" + container));
    }
    return lines;
  }
}
