package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.model.Resizing;
import java.util.Optional;

/** A pod's place in a group that Podmuster makes. */
public record GroupMembership(Membership membership, Level level) {
  /** Empty for a non-member: a pod that names a group other than the one derived from it. */
  static Optional<GroupMembership> of(Field pod, Optional<Membership> member, String groupName) {
    return Level.of(pod)
        .filter(level -> level != Level.EXISTING)
        .flatMap(level -> member.map(membership -> new GroupMembership(membership, level)))
        .filter(grouping -> grouping.groupName().equals(groupName));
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
    return membership.kind().isPerReplica(level);
  }

  Resizing resizing() {
    return membership.kind().resizing();
  }

  /** Where the workers of this leader will sit, if that is in a group of their own. */
  Optional<GroupMembership> ofWorkers() {
    return level == Level.ROLE
        ? resizing()
            .followers(membership)
            .map(workers -> new GroupMembership(workers.withScope(membership.scope()), level))
        : Optional.empty();
  }
}
