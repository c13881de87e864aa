package io.podmuster.schedulers.kai;

import io.podmuster.stamp.Mutation;
import io.podmuster.stamp.Mutator;
import io.podmuster.stamp.PodPaths;
import io.podmuster.stamp.StampedMember;

/**
 * Tells KAI's pod-grouper to stand aside, and gives the pod its subgroup. The pod-grouper does not
 * wait for gates.
 */
final class KaiStamp implements Mutator {
  @Override
  public void mutate(Mutation mutation) {
    StampedMember member = StampedMember.of(mutation, Kai.SCHEDULER).orElse(null);
    if (member == null) {
      return;
    }
    mutation.patch().set(PodPaths.annotation(Kai.SKIP_POD_GROUPER), "true");
    // KAI never schedules a pod whose subgroup its group lacks.
    if (KaiSubGroups.areGivenAt(member.level(), member.membership())) {
      mutation
          .patch()
          .set(
              PodPaths.label(KaiSubGroups.LABEL),
              KaiSubGroups.nameOf(member.membership().podSet()));
    } else if (mutation.object().label(KaiSubGroups.LABEL).isPresent()) {
      mutation.patch().set(PodPaths.label(KaiSubGroups.LABEL), KaiSubGroups.IMPLICIT);
    }
  }
}
