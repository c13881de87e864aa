package io.podmuster.offload.plan;

import java.time.Instant;

/**
 * An administrator's request to empty every site, before Podmuster is removed.
 *
 * @param cancelAt from when jobs that still run are cancelled
 * @param until when the request lapses, so that one that is left behind blocks no later
 *     installation
 */
public record DrainRequest(Instant cancelAt, Instant until) {
  public boolean holdsAt(Instant now) {
    return now.isBefore(until);
  }
}
