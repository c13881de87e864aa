package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import io.podmuster.model.OwnerChain;

/**
 * The genuine pod through which a group's workload is found.
 *
 * @param grouping the pod's own; for a leader whose workers will come to the group, theirs
 */
public record ReferencePod(Field pod, GroupMembership grouping, OwnerChain owners) {
  /** How a stored PodGroup stands to the pod's workload. */
  Ownership ownershipOf(Field group) {
    Ownership ownership = Ownership.of(group, owners);
    // The group was made while its owner's kind was declared, and is left as it was then.
    return ownership == Ownership.FOREIGN
            && grouping.membership().isOfFormerKind()
            && StoredFormat.isPodmusters(group)
        ? Ownership.UNREADABLE
        : ownership;
  }
}
