package io.podmuster.rules.gang;

import io.podmuster.gang.Gang;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.StatedGang.Source;
import io.podmuster.settings.Severity;
import io.podmuster.workload.StartOrder;
import io.podmuster.workload.Workload;

final class StartOrderDeadlock extends GangRule {
  StartOrderDeadlock() {
    super(
        "gang.start-order-deadlock",
        Severity.DENY,
        "The group waits for pods that are created only after others of the group have started, so none ever does. Only a warning where the group is shared or depends on an operator's setting.");
  }

  @Override
  void check(Plan plan, Report report) {
    Workload workload = plan.workload();
    for (StatedGang stated : plan.gangs()) {
      Gang gang = stated.gang();
      StartOrder order = gang.cutShortBy().orElse(null);
      // In a group of a fixed name, a Deployment's old pods count during a rollout.
      if (order == null
          || stated.source() == Source.PODMUSTER
          || !stated.isCountable()
          || stated.needsMoreThan(gang.size())
          || (stated.source() == Source.NAMED && workload.is(Kinds.DEPLOYMENT))) {
        continue;
      }
      String fix = Remedies.forStartOrder(plan, order, false);
      if (stated.needsMoreThan(gang.firstWave())) {
        report
            .doubtfulUnless(isCertain(stated, plan))
            .add(
                order.at(),
                "%s waits for %d pods, but only %d can be scheduled at first: %s. %s"
                    .formatted(
                        stated.title(),
                        stated.minimum().orElseThrow(),
                        gang.firstWave(),
                        order.because(),
                        outcome(stated, workload)),
                stated.explicit() || stated.source() == Source.OPERATOR
                    ? fix + " Or lower the minimum to %d.".formatted(gang.firstWave())
                    : fix);
      } else if (stated.minimum().isEmpty() && workload.hasShape(Kinds.JOB_SET)) {
        report.addDoubtful(
            order.at(),
            "%s never starts if its minimum is above %d: %s."
                .formatted(stated.title(), gang.firstWave(), order.because()),
            fix);
      }
    }
  }

  private static boolean isCertain(StatedGang gang, Plan plan) {
    return switch (gang.source()) {
      case JOB, TRAINER -> true;
      case ANNOTATION -> !plan.workload().is(Kinds.DEPLOYMENT);
      case LWS_VOLCANO -> Plan.isUnderLwsVolcano(plan.subject());
      case PODMUSTER, NAMED, OPERATOR -> false;
    };
  }

  private static String outcome(StatedGang gang, Workload workload) {
    return switch (gang.source()) {
      case NAMED -> "Unless other pods join the group, nothing will start.";
      case OPERATOR, LWS_VOLCANO ->
          "When the operator runs with gang scheduling, nothing will start.";
      default -> workload.is(Kinds.DEPLOYMENT) ? "A rollout will stall." : "Nothing will start.";
    };
  }
}
