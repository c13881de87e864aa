package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class RayLabelValue extends GangRule {
  RayLabelValue() {
    super(
        "gang.ray-label-value",
        Severity.WARN,
        "The label ray.io/gang-scheduling-enabled is not \"true\". For some schedulers KubeRay goes by its presence and for others by its value, so its effect is unclear.");
  }

  @Override
  void check(Plan plan, Report report) {
    Field label = plan.workload().object().label(Mechanism.RAY_GANG);
    if (plan.workload().hasShape(Kinds.RAY_CLUSTER)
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
