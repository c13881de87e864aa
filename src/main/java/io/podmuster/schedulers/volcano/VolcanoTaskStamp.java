package io.podmuster.schedulers.volcano;

import io.podmuster.stamp.Mutation;
import io.podmuster.stamp.Mutator;
import io.podmuster.stamp.PodPaths;
import io.podmuster.stamp.StampedMember;

/** Tells Volcano the role of a pod in a group that Podmuster makes for several roles. */
public final class VolcanoTaskStamp implements Mutator {
  @Override
  public void mutate(Mutation mutation) {
    StampedMember.of(mutation, Volcano.SCHEDULER)
        .filter(
            member ->
                VolcanoTask.isGivenAt(member.level(), member.membership().kind())
                    && VolcanoTask.of(mutation.object()).isEmpty())
        .ifPresent(
            member ->
                mutation
                    .patch()
                    .set(PodPaths.annotation(VolcanoTask.KEY), member.membership().podSet()));
  }
}
