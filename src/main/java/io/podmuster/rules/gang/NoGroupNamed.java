package io.podmuster.rules.gang;

import io.podmuster.gang.GroupLink;
import io.podmuster.gang.Level;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.stream.Stream;

public final class NoGroupNamed extends GangRule {
  public static final String IF_DROPPED =
      "The API server drops spec.schedulingGroup unless its feature gate GenericWorkload is on.";

  NoGroupNamed() {
    super(
        "gang.no-group-named",
        Severity.DENY,
        "The label podmuster.io/gang is \"existing\", but the pods name no PodGroup to wait for, so Podmuster refuses them. Only a warning where an operator may add the name.");
  }

  @Override
  void check(Plan plan, Report report) {
    for (Member member : plan.members()) {
      if (member.level().orElse(null) != Level.EXISTING
          || member.bypassesScheduler()
          || getsName(member, plan)) {
        continue;
      }
      boolean operatorMayName =
          Stream.of(Kinds.LEADER_WORKER_SET, Kinds.MPI_JOB, Kinds.PYTORCH_JOB, Kinds.RAY_CLUSTER)
              .anyMatch(plan.workload()::hasShape);
      Field label = member.template().label(Keys.GANG);
      String fix =
          "Name the group in spec.schedulingGroup.podGroupName, the annotation %s or the label %s; or choose another level, and Podmuster makes the group. %s"
              .formatted(GroupLink.VOLCANO_ANNOTATION, GroupLink.COSCHEDULING_LABEL, IF_DROPPED);
      if (operatorMayName) {
        report.addDoubtful(
            label,
            plan.flag().isPresent()
                ? "The template names no PodGroup to wait for, so Podmuster will refuse the pods."
                : "The template names no PodGroup to wait for. Unless its operator runs with gang scheduling and adds the name, Podmuster will refuse the pods.",
            fix);
      } else {
        report.add(
            label,
            "The level is \"existing\" but no PodGroup is named, so Podmuster will refuse the pods.",
            fix);
      }
    }
  }

  private static boolean getsName(Member member, Plan plan) {
    return Plan.isUnderLwsVolcano(plan.subject())
        || member.namesGroup()
        || member.mechanisms().stream()
            .anyMatch(
                each ->
                    each.type() == Mechanism.Type.CONTROLLER
                        || each.type() == Mechanism.Type.OPERATOR);
  }
}
