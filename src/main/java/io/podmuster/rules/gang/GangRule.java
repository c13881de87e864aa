package io.podmuster.rules.gang;

import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

/** A rule about the gang as a whole, which only the workload that defines the gang can show. */
abstract class GangRule extends Rule {
  GangRule(String id, Severity severity, String summary) {
    super(id, severity, summary);
  }

  @Override
  public final void check(Subject subject, Report report) {
    Plan plan = subject.derive(Plan.class, Plan::new);
    if (!plan.isPartOfAnother()) {
      // Each TrainJob may still patch its runtime.
      check(plan, report.doubtfulUnless(!plan.isRuntime()));
    }
  }

  abstract void check(Plan plan, Report report);
}
