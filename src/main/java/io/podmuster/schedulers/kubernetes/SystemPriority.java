package io.podmuster.schedulers.kubernetes;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.rules.gang.StatedGang;
import io.podmuster.settings.Severity;
import java.util.Set;

final class SystemPriority extends GangRule {
  /** From k8s.io/api v0.37.2, scheduling/v1beta1/types.go. v0.38.0 drops the limit. */
  private static final long HIGHEST = 1_000_000_000;

  private static final Set<String> SYSTEM_CLASSES =
      Set.of("system-cluster-critical", "system-node-critical");

  SystemPriority() {
    super(
        "gang.system-priority",
        Severity.WARN,
        "A gang of Kubernetes' own gang scheduling has a priority class above 1,000,000,000, as the two system classes are. Kubernetes 1.37 refuses its PodGroup, as does 1.36 with WorkloadAwarePreemption, so the pods stay held.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (StatedGang gang : plan.gangs(OperatorGang.Source.PODMUSTER)) {
      for (PodSet set : gang.sets()) {
        Field name = set.spec().get("priorityClassName");
        if (gang.isOf(Native.SCHEDULER) && isTooHigh(name.text(), plan.subject())) {
          report.add(
              name,
              "Priority class \"%s\" is above 1000000000, which Kubernetes 1.37 refuses in a PodGroup, so there the pods stay held."
                  .formatted(name.text()),
              "Use a priority class of at most 1000000000, or another gang scheduler.");
        }
      }
    }
  }

  private static boolean isTooHigh(String name, Subject subject) {
    return SYSTEM_CLASSES.contains(name)
        || (!name.isEmpty()
            && subject
                .lookup(Kinds.PRIORITY_CLASS, name)
                .found()
                .filter(found -> found.get("value").numberOr(0) > HIGHEST)
                .isPresent());
  }
}
