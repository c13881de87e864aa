package io.podmuster.rules.gang;

import io.podmuster.model.Gang;
import io.podmuster.model.OperatorGang.Source;
import io.podmuster.model.StartOrder;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class StartOrderDeadlock extends GangRule {
  StartOrderDeadlock() {
    super(
        "gang.start-order-deadlock",
        Severity.DENY,
        "The group waits for pods that are created only after others of the group have started, so none ever does. Only a warning where the group is shared or depends on an operator's setting.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    Workload workload = plan.workload();
    for (StatedGang stated : plan.gangs()) {
      Gang gang = stated.gang();
      StartOrder order = gang.cutShortBy().orElse(null);
      // In a group of a fixed name, old pods count during a rollout.
      if (order == null
          || stated.source() == Source.PODMUSTER
          || !stated.isCountable()
          || stated.needsMoreThan(gang.size())
          || (stated.source() == Source.NAMED && order.onlyInRollouts())) {
        continue;
      }
      // Whether its operator's group holds any pod back depends on the scheduler's plugins.
      boolean operators = workload.isOnlyJudged();
      String fix =
          operators
              ? "Drop the start order, or the gang."
              : Remedies.forStartOrder(plan, order, false);
      if (stated.needsMoreThan(gang.firstWave())) {
        report
            .doubtfulUnless(!operators && isCertain(stated, order))
            .add(
                order.at(),
                "%s waits for %d pods, but only %d can be scheduled at first: %s. %s"
                    .formatted(
                        stated.title(),
                        stated.minimum().orElseThrow(),
                        gang.firstWave(),
                        order.because(),
                        outcome(stated, order)),
                stated.explicit() || stated.source() == Source.OPERATOR
                    ? fix + " Or lower the minimum to %d.".formatted(gang.firstWave())
                    : fix);
      } else if (stated.minimum().isEmpty()
          && workload.runner().replicas() == WorkloadKind.Replicas.OF_EACH_ROLE) {
        report.addDoubtful(
            order.at(),
            "%s never starts if its minimum is above %d: %s."
                .formatted(stated.title(), gang.firstWave(), order.because()),
            fix);
      }
    }
  }

  private static boolean isCertain(StatedGang gang, StartOrder order) {
    return switch (gang.source()) {
      case JOB, CONTROLLER, CONFIGURED -> true;
      case ANNOTATION -> !order.onlyInRollouts();
      case PODMUSTER, NAMED, OPERATOR, SUPPOSED -> false;
    };
  }

  private static String outcome(StatedGang gang, StartOrder order) {
    return switch (gang.source()) {
      case NAMED -> "Unless other pods join the group, nothing will start.";
      case OPERATOR, CONFIGURED, SUPPOSED ->
          "When the operator runs with gang scheduling, nothing will start.";
      default -> order.onlyInRollouts() ? "A rollout will stall." : "Nothing will start.";
    };
  }

  @Override
  public Effect effect() {
    return Effect.MAY_STOP_UNPLACED_PODS;
  }
}
