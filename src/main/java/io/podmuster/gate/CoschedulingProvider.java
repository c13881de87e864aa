package io.podmuster.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import java.util.List;

/** The PodGroups of scheduler-plugins' coscheduling. */
final class CoschedulingProvider implements PodGroupProvider {
  @Override
  public ObjectNode spec(Plan plan, ClusterView cluster) {
    return resize(Size.NONE, plan.size());
  }

  @Override
  public ObjectNode resize(Size stored, Size wanted) {
    ObjectNode spec = Json.object();
    if (stored.minimum() != wanted.minimum()) {
      spec.put("minMember", wanted.minimum());
    }
    // Both sides are written out anew, so that 1.5Gi equals 1536Mi.
    ObjectNode resources = wanted.resources().toJson();
    if (!resources.equals(stored.resources().toJson())) {
      stored.resources().amounts().keySet().stream()
          .filter(name -> !resources.has(name))
          .forEach(resources::putNull);
      spec.set("minResources", resources);
    }
    return spec;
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
    ObjectNode patch = Json.object();
    patch
        .putObject("metadata")
        .put("uid", Meta.uid(group))
        .putObject("annotations")
        .put(StoredFormat.WOKEN_FOR, Meta.uid(pod));
    return List.of(new Action.Patch(Kinds.COSCHEDULING_POD_GROUP, group, patch));
  }

  @Override
  public String madeWith(Plan plan) {
    return "";
  }
}
