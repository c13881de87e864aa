package io.podmuster.model;

import io.podmuster.json.Field;
import java.util.List;
import java.util.OptionalLong;

/**
 * What the gate controller sees of one group. It counts only active pods whose owners it has
 * verified.
 */
public interface RunningGroup {
  /**
   * Pods of one role and controller.
   *
   * @param heldByOperator how many of them are behind their operator's own gate
   * @param replicaSize the pods of their replica, as they state it
   */
  record Siblings(long pods, long heldByOperator, OptionalLong replicaSize) {}

  /** The pod through which the workload was found. */
  Field pod();

  OwnerChain owners();

  Level level();

  /** The minimum that the PodGroup has now; 0 if there is none yet. */
  long storedMinimum();

  /** How many pods of a role start, or started, together, if the PodGroup records that. */
  OptionalLong startSize(String role);

  long pods();

  long pods(String role);

  /** Those that have a node. */
  long placed(String role);

  List<Siblings> siblings(String role);
}
