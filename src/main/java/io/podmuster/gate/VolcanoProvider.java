package io.podmuster.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.kube.ClusterView;

/** Volcano's PodGroups: sized as coscheduling's are, with a queue and a priority class. */
final class VolcanoProvider implements PodGroupProvider {
  private final PodGroupProvider sizes = new CoschedulingProvider();

  @Override
  public ObjectNode spec(Plan plan, ClusterView cluster) {
    ObjectNode spec = sizes.spec(plan, cluster).put("queue", queue(plan));
    return plan.priorityClass().isEmpty()
        ? spec
        : spec.put("priorityClassName", plan.priorityClass());
  }

  @Override
  public ObjectNode resize(Size stored, Size wanted) {
    return sizes.resize(stored, wanted);
  }

  @Override
  public String madeWith(Plan plan) {
    return "priorityClass=" + plan.priorityClass() + ",queue=" + queue(plan);
  }

  private static String queue(Plan plan) {
    return plan.queue().isEmpty() ? "default" : plan.queue();
  }
}
