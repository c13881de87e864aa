package io.podmuster.gate.plan;

/** Why pods wait, or what is amiss with their group. Events and metrics show these names. */
public enum Reason {
  WAITING_FOR_POD_GROUP("WaitingForPodGroup", false),
  TERMINATING("PodGroupTerminating", false),
  API_UNAVAILABLE("PodGroupAPIUnavailable", true),
  LINK_DROPPED("SchedulingGroupDropped", true),
  NOT_A_GANG("PodGroupNotAGang", true),
  OVERWRITTEN("PodGroupOverwritten", true),
  OWNER_NOT_VERIFIED("OwnerNotVerified", true),
  BLOCKED("PodGroupBlocked", true),
  CONFLICT("PodGroupConflict", true),
  MINIMUM_UNKNOWN("MinimumUnknown", true),
  MINIMUM_IMMUTABLE("MinimumImmutable", true),
  TOPOLOGY_DROPPED("TopologyDropped", true),
  ACROSS_DOMAINS("PlacedAcrossDomains", true),
  WRITE_REFUSED("PodGroupRefused", true),
  RELEASE_REFUSED("ReleaseRefused", true);

  private final String label;
  private final boolean warning;

  Reason(String label, boolean warning) {
    this.label = label;
    this.warning = warning;
  }

  /** Whether it may take a person to mend. */
  public boolean isWarning() {
    return warning;
  }

  @Override
  public String toString() {
    return label;
  }
}
