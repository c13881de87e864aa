package io.podmuster.why;

import java.util.Locale;

/**
 * What holds a workload up, in one word. JSON output, Events and metrics show these, so they never
 * change.
 */
public enum CauseCode {
  NONE,
  INVALID,
  NEVER_FITS,
  NEEDS_NODES,
  NODES_FULL,
  NODES_FRAGMENTED,
  NODES_UNAVAILABLE,
  QUEUE,
  QUOTA_FULL,
  QUOTA_DEADLOCK,
  SUSPENDED,
  REFUSED,
  POD_GROUP,
  GATED,
  MEMBERS_MISSING,
  VOLUME,
  SCHEDULER,
  STARTING,
  FAILING,
  LEFTOVER,
  UNKNOWN;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
