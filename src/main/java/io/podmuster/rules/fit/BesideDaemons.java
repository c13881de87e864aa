package io.podmuster.rules.fit;

import io.podmuster.fit.Capacity;
import io.podmuster.fit.Misfit;
import io.podmuster.json.Work;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import java.util.List;

final class BesideDaemons extends NodeRule {
  BesideDaemons() {
    super(
        "fit.beside-daemons",
        "The pods would fit empty nodes, but not what the DaemonSets' pods leave of them. This happens to a pod that asks for all of a node's CPU or memory.");
  }

  @Override
  public void check(Subject subject, Report report) {
    FitFacts facts = FitFacts.of(subject);
    Capacity left =
        facts.misfits().isEmpty()
            ? facts.capacity().flatMap(Capacity::besideDaemons).orElse(null)
            : null;
    if (left == null) {
      return;
    }
    List<Misfit> misfits =
        Work.attempt(
            Work.Share.WARNINGS,
            () -> left.misfits(subject.workload().podSets(), Needs.of(subject)),
            List.of());
    if (!misfits.isEmpty() && left.doubt().isEmpty()) {
      misfits.forEach(
          misfit ->
              report.addDoubtful(
                  misfit.at(),
                  misfit.message() + " That is what the pods of DaemonSets leave.",
                  "Leave some of each node to its daemons."));
    }
  }

  @Override
  public Effect effect() {
    return Effect.MAY_STOP_UNPLACED_PODS;
  }
}
