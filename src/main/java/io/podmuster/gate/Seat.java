package io.podmuster.gate;

import io.podmuster.gang.Gangs;
import io.podmuster.gang.Level;
import io.podmuster.gang.Membership;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.workload.LwsAdapter;
import java.util.Optional;
import java.util.OptionalLong;

/** A pod's place in a group that Podmuster makes. */
record Seat(Membership membership, Level level) {
  /** Empty for a guest: a pod that names a group other than the one derived from it. */
  static Optional<Seat> of(Field pod, String groupName) {
    return Level.of(pod)
        .filter(level -> level != Level.EXISTING)
        .flatMap(level -> Membership.of(pod).map(membership -> new Seat(membership, level)))
        .filter(seat -> seat.groupName().equals(groupName));
  }

  String groupName() {
    return membership.groupName(level);
  }

  /** As in {@code PodSet.role()}. */
  String role() {
    return membership.podSet();
  }

  boolean hasShape(Kind shape) {
    return membership.shape().equals(shape);
  }

  boolean isPerReplica() {
    return Gangs.isPerReplica(level, membership.shape());
  }

  /** Where the workers of this LWS leader will sit, if that is in a group of their own. */
  Optional<Seat> ofWorkers() {
    if (level != Level.ROLE
        || !hasShape(Kinds.LEADER_WORKER_SET)
        || !role().equals(LwsAdapter.LEADER)) {
      return Optional.empty();
    }
    Membership workers =
        new Membership(
            membership.shape(),
            membership.workload(),
            membership.incarnation(),
            membership.revision(),
            LwsAdapter.WORKER,
            membership.replica(),
            OptionalLong.empty());
    return Optional.of(new Seat(workers, level));
  }
}
