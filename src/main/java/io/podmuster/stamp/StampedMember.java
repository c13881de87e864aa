package io.podmuster.stamp;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import java.util.Optional;

/** A new pod's place in the group that {@link GangStamp} has just derived for it. */
public record StampedMember(Membership membership, Level level) {
  /** Empty under another provider, and for a pod in a group that someone else makes. */
  public static Optional<StampedMember> of(Mutation mutation, GangScheduler provider) {
    Field pod = mutation.object();
    Level level = Level.of(pod).orElse(Level.EXISTING);
    if (!mutation.isCreate()
        || level == Level.EXISTING
        || !pod.annotation(Keys.PROVIDER).is(provider.name())) {
      return Optional.empty();
    }
    return mutation
        .registry()
        .membership(pod)
        .map(member -> member.under(provider, mutation.namespace()))
        .filter(member -> pod.annotation(Keys.POD_GROUP_NAME).is(member.groupName(level)))
        .map(member -> new StampedMember(member, level));
  }
}
