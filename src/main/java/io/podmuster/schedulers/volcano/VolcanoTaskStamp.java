package io.podmuster.schedulers.volcano;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.model.Level;
import io.podmuster.stamp.Mutation;
import io.podmuster.stamp.Mutator;
import io.podmuster.stamp.PodPaths;

/** Tells Volcano the role of a pod in a group that Podmuster makes for several roles. */
public final class VolcanoTaskStamp implements Mutator {
  @Override
  public void mutate(Mutation mutation) {
    Field pod = mutation.patch().document();
    Level level = Level.of(pod).orElse(Level.EXISTING);
    if (!mutation.isCreate()
        || level == Level.EXISTING
        || !pod.annotation(Keys.PROVIDER).is(Volcano.SCHEDULER.name())
        || !VolcanoTask.of(pod).isEmpty()) {
      return;
    }
    mutation
        .registry()
        .membership(pod)
        .filter(member -> VolcanoTask.isGivenAt(level, member.kind()))
        .filter(member -> pod.annotation(Keys.POD_GROUP_NAME).is(member.groupName(level)))
        .ifPresent(
            member -> mutation.patch().set(PodPaths.annotation(VolcanoTask.KEY), member.podSet()));
  }
}
