package io.podmuster.model;

import java.util.OptionalLong;

/**
 * A pod's place among its fellows, as far as the pod alone tells. Each number is empty where it
 * does not.
 *
 * @param index within its role and replica, from the set's {@link PodSet#firstIndex}
 * @param rankInRole the same, from 0
 * @param rankInReplica among all roles of its replica, or of a workload without replicas, from 0
 * @param replicaSize the pods of its replica, over all roles
 * @param hostGroup which of the set's {@link PodSet.HostGroups} it is in, for a pod without an
 *     index
 * @param host its place in that
 */
public record Position(
    OptionalLong index,
    OptionalLong rankInRole,
    OptionalLong rankInReplica,
    OptionalLong replicaSize,
    OptionalLong hostGroup,
    OptionalLong host) {
  private static final OptionalLong UNKNOWN = OptionalLong.empty();

  public static final Position NONE = inRole(UNKNOWN);

  /** Of the one pod of a role. */
  public static final Position FIRST = inRole(OptionalLong.of(0));

  /** The index counts the pods of a role from 0. */
  public static Position inRole(OptionalLong index) {
    return new Position(index, index, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN);
  }

  /** The index counts all pods of the workload from 0. */
  public static Position inWorkload(OptionalLong index) {
    return new Position(index, index, index, UNKNOWN, UNKNOWN, UNKNOWN);
  }

  /** The index counts from a number that only the workload states. */
  public static Position ordinal(OptionalLong index) {
    return new Position(index, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN);
  }

  public static Position inReplica(
      OptionalLong index, OptionalLong rank, OptionalLong replicaSize) {
    return new Position(index, index, rank, replicaSize, UNKNOWN, UNKNOWN);
  }

  public static Position inHostGroup(OptionalLong hostGroup, OptionalLong host) {
    return new Position(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, hostGroup, host);
  }
}
