package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.settings.Severity;

final class RayLabelValue extends GangRule {
  RayLabelValue() {
    super(
        "gang.ray-label-value",
        Severity.WARN,
        "The label ray.io/gang-scheduling-enabled is not \"true\". For some schedulers KubeRay goes by its presence and for others by its value, so its effect is unclear.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    Field label = plan.workload().body().label(BatchScheduler.GANG_LABEL);
    if (plan.workload().hasShape(Ray.RAY_CLUSTER)
        && label.isPresent()
        && !label.is("true")
        && !plan.flag().orElseThrow().isDeclared()) {
      report.add(
          label,
          "With the value %s, KubeRay makes a gang under YuniKorn and coscheduling, but none under Kubernetes' own gang scheduling."
              .formatted(label.node()),
          "Set it to \"true\" for a gang, or remove the label for none.");
    }
  }
}
