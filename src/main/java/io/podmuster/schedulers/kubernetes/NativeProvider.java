package io.podmuster.schedulers.kubernetes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.gate.plan.Action;
import io.podmuster.gate.plan.GroupPlan;
import io.podmuster.gate.plan.GroupValues;
import io.podmuster.gate.plan.PodGroupProvider;
import io.podmuster.gate.plan.StoredFormat;
import io.podmuster.gate.plan.VerifiedMembers;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Meta;
import io.podmuster.model.Gang;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Topology;
import java.util.List;
import java.util.Optional;

/**
 * Kubernetes' own PodGroups, each made from a template of the workload's Workload if it has one.
 */
final class NativeProvider implements PodGroupProvider {
  @Override
  public GangScheduler scheduler() {
    return Native.SCHEDULER;
  }

  @Override
  public ObjectNode fixedSpec(GroupPlan plan, ClusterView cluster) {
    Field workload = NativeWorkloads.stored(plan, cluster);
    String name = NativeWorkloads.templateName(plan.gang(), plan.reference().grouping().level());
    ObjectNode spec = Json.object();
    workload
        .get("spec", "podGroupTemplates")
        .named(name)
        .ifPresent(
            template -> {
              spec.setAll((ObjectNode) template.node().deepCopy());
              link(spec, Meta.name(workload), name, plan.version());
            });
    // The template is as old as the Workload, and the scheduler refuses a group whose priority is
    // not its pods'. The API server derives the other two from the class.
    spec.remove(
        List.of("name", "priorityClassName", "priority", "preemptionPolicy", "schedulingPolicy"));
    String topology = Topology.of(plan.gang()).required();
    if (!topology.isEmpty()) {
      spec.putObject("schedulingConstraints").putArray("topology").addObject().put("key", topology);
    }
    return plan.priorityClass().isEmpty()
        ? spec
        : spec.put("priorityClassName", plan.priorityClass());
  }

  private static void link(ObjectNode spec, String workload, String template, String version) {
    if (version.equals(Native.FIRST_VERSION)) {
      spec.putObject("podGroupTemplateRef")
          .putObject("workload")
          .put("workloadName", workload)
          .put("podGroupTemplateName", template);
    } else {
      spec.putObject("workloadRef").put("workloadName", workload).put("templateName", template);
    }
  }

  @Override
  public long firstMinimum(Gang gang, long needed, ClusterView cluster) {
    return cluster
            .servedVersion(Native.POD_GROUP)
            .filter(scheduler().pitfalls()::fixesMinimum)
            .isPresent()
        ? needed
        : gang.minimumByCount(needed);
  }

  @Override
  public long minimum(GroupPlan plan, VerifiedMembers verified) {
    // A number that cannot come down again must not count pods that may go.
    return canResize(plan)
        ? plan.need().minimumByCount() + verified.predecessors(true)
        : plan.need().minimum();
  }

  @Override
  public GroupValues values(GroupPlan plan, VerifiedMembers verified, Field group, long minimum) {
    GroupValues values = new GroupValues();
    NativeWorkloads.withGang(values.spec, minimum, "");
    return values;
  }

  @Override
  public String madeWith(GroupPlan plan, ClusterView cluster) {
    String topology = Topology.of(plan.gang()).required();
    return "priorityClass="
        + plan.priorityClass()
        + (topology.isEmpty() ? "" : ",topology=" + topology);
  }

  @Override
  public Optional<String> lostTopology(Field group) {
    return group.annotation(StoredFormat.MADE_WITH).text().contains(",topology=")
            && group.get("spec", "schedulingConstraints").isAbsent()
        ? Optional.of(
            "the API server dropped spec.schedulingConstraints, which needs the feature gate TopologyAwareWorkloadScheduling")
        : Optional.empty();
  }

  @Override
  public List<Action> prepare(GroupPlan plan, ClusterView cluster) {
    return NativeWorkloads.create(plan, cluster);
  }

  @Override
  public List<Action> maintain(GroupPlan plan, ClusterView cluster) {
    return canResize(plan) ? NativeWorkloads.resize(plan, cluster) : List.of();
  }
}
