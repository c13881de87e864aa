package io.podmuster.stamp;

import io.podmuster.gang.Level;
import io.podmuster.gang.Membership;
import io.podmuster.gang.VolcanoTask;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.settings.Provider;

/** Tells Volcano the role of a pod in a group that Podmuster makes for several roles. */
public final class VolcanoTaskStamp implements Mutator {
  @Override
  public void mutate(Mutation mutation) {
    Field pod = mutation.patch().document();
    Level level = Level.of(pod).orElse(Level.EXISTING);
    if (!mutation.isCreate()
        || level == Level.EXISTING
        || !pod.annotation(Keys.PROVIDER).is(Provider.VOLCANO.toString())
        || !VolcanoTask.of(pod).isEmpty()) {
      return;
    }
    Membership.of(pod)
        .filter(member -> VolcanoTask.isGivenAt(level, member.shape()))
        .filter(member -> pod.annotation(Keys.POD_GROUP_NAME).is(member.groupName(level)))
        .ifPresent(
            member -> mutation.patch().set(PodPaths.annotation(VolcanoTask.KEY), member.podSet()));
  }
}
