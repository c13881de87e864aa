package io.podmuster.schedulers.kai;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.stamp.Mutation;
import io.podmuster.stamp.Mutator;
import io.podmuster.stamp.PodPaths;

/**
 * Tells KAI's pod-grouper to stand aside, and gives the pod its subgroup. The pod-grouper does not
 * wait for gates.
 */
final class KaiStamp implements Mutator {
  @Override
  public void mutate(Mutation mutation) {
    Field pod = mutation.object();
    Level level = Level.of(pod).orElse(Level.EXISTING);
    if (!mutation.isCreate()
        || level == Level.EXISTING
        || !pod.annotation(Keys.PROVIDER).is(Kai.SCHEDULER.name())) {
      return;
    }
    Membership member =
        mutation
            .registry()
            .membership(pod)
            .map(each -> each.under(Kai.SCHEDULER, mutation.namespace()))
            .filter(each -> pod.annotation(Keys.POD_GROUP_NAME).is(each.groupName(level)))
            .orElse(null);
    if (member == null) {
      return;
    }
    mutation.patch().set(PodPaths.annotation(Kai.SKIP_POD_GROUPER), "true");
    // KAI never schedules a pod whose subgroup its group lacks.
    if (KaiSubGroups.areGivenAt(level, member)) {
      mutation
          .patch()
          .set(PodPaths.label(KaiSubGroups.LABEL), KaiSubGroups.nameOf(member.podSet()));
    } else if (pod.label(KaiSubGroups.LABEL).isPresent()) {
      mutation.patch().set(PodPaths.label(KaiSubGroups.LABEL), KaiSubGroups.IMPLICIT);
    }
  }
}
