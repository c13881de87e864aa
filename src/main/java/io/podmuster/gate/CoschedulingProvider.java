package io.podmuster.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;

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

  @Override
  public String madeWith(Plan plan) {
    return "";
  }
}
