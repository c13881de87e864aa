package io.podmuster.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Meta;
import java.util.List;

/**
 * Kubernetes' own PodGroups, each made from a template of the workload's Workload if it has one.
 */
record NativeProvider(String version) implements PodGroupProvider {
  @Override
  public ObjectNode fixedSpec(Plan plan, ClusterView cluster) {
    Field workload = NativeWorkloads.stored(plan, cluster);
    String name = NativeWorkloads.templateName(plan.gang(), plan.anchor().seat().level());
    ObjectNode spec = Json.object();
    workload
        .get("spec", "podGroupTemplates")
        .named(name)
        .ifPresent(
            template -> {
              spec.setAll((ObjectNode) template.node().deepCopy());
              link(spec, Meta.name(workload), name);
            });
    // The template is as old as the Workload, and the scheduler refuses a group whose priority is
    // not its pods'. The API server derives the other two from the class.
    spec.remove(
        List.of("name", "priorityClassName", "priority", "preemptionPolicy", "schedulingPolicy"));
    return plan.priorityClass().isEmpty()
        ? spec
        : spec.put("priorityClassName", plan.priorityClass());
  }

  private void link(ObjectNode spec, String workload, String template) {
    if (isFirstVersion()) {
      spec.putObject("podGroupTemplateRef")
          .putObject("workload")
          .put("workloadName", workload)
          .put("podGroupTemplateName", template);
    } else {
      spec.putObject("workloadRef").put("workloadName", workload).put("templateName", template);
    }
  }

  @Override
  public long minimum(Plan plan, Census census) {
    // A number that cannot come down again must not count pods that may go.
    return canResize()
        ? plan.need().minimumByCount() + census.predecessors(true)
        : plan.need().minimum();
  }

  @Override
  public GroupValues values(Plan plan, Census census, Field group, long minimum) {
    GroupValues values = new GroupValues();
    NativeWorkloads.withGang(values.spec, minimum, "");
    return values;
  }

  @Override
  public String madeWith(Plan plan, ClusterView cluster) {
    return "priorityClass=" + plan.priorityClass();
  }

  @Override
  public boolean canResize() {
    return !isFirstVersion();
  }

  @Override
  public List<Action> prepare(Plan plan, ClusterView cluster) {
    return NativeWorkloads.create(plan, cluster);
  }

  @Override
  public List<Action> maintain(Plan plan, ClusterView cluster) {
    return canResize() ? NativeWorkloads.resize(plan, cluster) : List.of();
  }

  private boolean isFirstVersion() {
    return version.equals("v1alpha2");
  }
}
