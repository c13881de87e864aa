package io.podmuster.model;

import io.podmuster.json.Field;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How the groups of a kind follow its rollouts and its order of creation. Most kinds need none of
 * this: their groups are as large as their spec says.
 */
public interface Resizing {
  Resizing NONE = new Resizing() {};

  /**
   * The most pods of a part that the group may wait for without holding back a rollout.
   *
   * @param minCount the user's, or 0
   */
  default long mostAwaited(RunningGroup group, Gang.Part part, long minCount) {
    return Long.MAX_VALUE;
  }

  /**
   * For a group that spans revisions and is in the midst of a rollout: how many pods it is sure to
   * get. The pods not yet replaced may be fewer a replica, or in no gang at all, and the rollout
   * goes on only once the new ones run.
   */
  default OptionalLong ceiling(RunningGroup group, Workload workload, Gang gang) {
    return OptionalLong.empty();
  }

  /**
   * How many pods have begun to come, of a part that comes later; empty if its {@link StartOrder}
   * tells.
   */
  default OptionalLong begun(RunningGroup group, Gang.Part part) {
    return OptionalLong.empty();
  }

  /** The gang of one replica, as the revision of this pod had it. */
  default Gang ofRevision(Gang today, Membership member, Workload workload) {
    return today;
  }

  /**
   * Present if the minimum is fixed for the workload's life: the one that the object states, or 0.
   */
  default OptionalLong quorum(Field object) {
    return OptionalLong.empty();
  }

  /**
   * The pods that this one brings along. If their role has a group of its own, it is made ahead of
   * them.
   */
  default Optional<Membership> followers(Membership member) {
    return Optional.empty();
  }

  /** Whether the {@link #followers} of this pod will come, and ask for a group for their role. */
  default boolean expectsFollowers(Field pod, Field object) {
    return false;
  }

  /** Whether the operator keeps the pod behind a gate of its own. */
  default boolean isHeldByOperator(Field pod) {
    return false;
  }

  /**
   * Whether a change of the object's status, beyond the usual counts, can alter the size of a
   * group.
   */
  default boolean hasProgressed(Field before, Field after) {
    return false;
  }
}
