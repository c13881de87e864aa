package io.podmuster.schedulers.coscheduling;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.gate.plan.Action;
import io.podmuster.gate.plan.GroupPlan;
import io.podmuster.gate.plan.GroupValues;
import io.podmuster.gate.plan.PodGroupProvider;
import io.podmuster.gate.plan.Roster;
import io.podmuster.gate.plan.StoredFormat;
import io.podmuster.gate.plan.VerifiedMembers;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Meta;
import io.podmuster.model.GangScheduler;
import java.util.List;

/** The PodGroups of scheduler-plugins' coscheduling. */
final class CoschedulingProvider implements PodGroupProvider {
  @Override
  public GangScheduler scheduler() {
    return Coscheduling.SCHEDULER;
  }

  @Override
  public long minimum(GroupPlan plan, VerifiedMembers verified) {
    return plan.need().minimumByCount() + verified.predecessors(true);
  }

  @Override
  public GroupValues values(GroupPlan plan, VerifiedMembers verified, Field group, long minimum) {
    GroupValues values = new GroupValues();
    values.spec.put("minMember", minimum);
    return values.minResources(plan.need().resources());
  }

  /**
   * The plugin sets aside a pod that comes before its siblings, and fetches it back only for a
   * group with no pod placed. In a partly running group that pod would wait five minutes, unless
   * the PodGroup changes.
   */
  @Override
  public List<Action> afterRelease(Field group, Roster roster, Field pod) {
    if (!roster.hasBoundPods() || roster.unscheduled() < 2) {
      return List.of();
    }
    // A pod whose release was undone is released twice, and the group must change each time.
    String uid = Meta.uid(pod);
    String mark = group.annotation(StoredFormat.WOKEN_FOR).is(uid) ? uid + "-again" : uid;
    ObjectNode patch = Json.object();
    patch
        .putObject("metadata")
        .put("uid", Meta.uid(group))
        .putObject("annotations")
        .put(StoredFormat.WOKEN_FOR, mark);
    return List.of(new Action.Patch(Coscheduling.POD_GROUP, group, patch));
  }
}
