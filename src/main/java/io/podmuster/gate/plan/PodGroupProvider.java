package io.podmuster.gate.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.model.Contribution;
import io.podmuster.model.Gang;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Workload;
import java.util.List;
import java.util.Optional;

/** Writes the PodGroups of one scheduler. */
public interface PodGroupProvider extends Contribution {
  GangScheduler scheduler();

  /** Whether the scheduler can tell which role the pod is to be counted for. */
  default boolean knowsRoleOf(Field pod) {
    return false;
  }

  /** The part of a new group's spec that is set once. */
  default ObjectNode fixedSpec(GroupPlan plan, ClusterView cluster) {
    return Json.object();
  }

  /** The values behind {@link #fixedSpec} that the workload asked for; empty if there are none. */
  default String madeWith(GroupPlan plan, ClusterView cluster) {
    return "";
  }

  /** What {@link #minimum} gives for a new group whose workload needs so many pods. */
  default long firstMinimum(Gang gang, long needed, ClusterView cluster) {
    return gang.minimumByCount(needed);
  }

  /** The queue of a new group; empty for a scheduler without queues. */
  default Optional<String> queueOf(Gang gang, Workload workload, ClusterView cluster) {
    return Optional.empty();
  }

  /** The minimum, counted as this API's scheduler counts. */
  long minimum(GroupPlan plan, VerifiedMembers verified);

  /**
   * What follows the workload.
   *
   * @param group absent for a new one
   */
  GroupValues values(GroupPlan plan, VerifiedMembers verified, Field group, long minimum);

  /** Why a stored group lacks the {@link Topology} that it was made with, as a clause. */
  default Optional<String> lostTopology(Field group) {
    return Optional.empty();
  }

  default boolean canResize(GroupPlan plan) {
    return !scheduler().pitfalls().fixesMinimum(plan.version());
  }

  /** Whether {@link #fixedSpec} may still change while no member has a node. */
  default boolean canMove() {
    return false;
  }

  /** What must be done before a group can be made; empty once it can. */
  default List<Action> prepare(GroupPlan plan, ClusterView cluster) {
    return List.of();
  }

  /** What must follow the release of the last held members, of which this pod is one. */
  default List<Action> afterRelease(Field group, Roster roster, Field pod) {
    return List.of();
  }

  /** Keeps what {@link #prepare} made in step with the workload. */
  default List<Action> maintain(GroupPlan plan, ClusterView cluster) {
    return List.of();
  }
}
