package io.podmuster.rules.fit;

import io.podmuster.fit.Misfit;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;

/** Reports the misfits of one reason. */
final class MisfitRule extends NodeRule {
  private final Misfit.Reason reason;

  MisfitRule(String id, Misfit.Reason reason, String summary) {
    super(id, summary);
    this.reason = reason;
  }

  @Override
  public void check(Subject subject, Report report) {
    FitFacts facts = FitFacts.of(subject);
    for (Misfit misfit : facts.misfits()) {
      if (misfit.reason() == reason && facts.doubt().isEmpty()) {
        report
            .doubtfulUnless(misfit.certain() && facts.capacity().orElseThrow().isConclusive())
            .add(misfit.at(), misfit.message(), misfit.fix());
      }
    }
  }

  /** {@code podmuster why} asks the nodes itself, about the real pods. */
  @Override
  public Effect effect() {
    return Effect.NONE;
  }
}
