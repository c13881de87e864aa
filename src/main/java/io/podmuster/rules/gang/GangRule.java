package io.podmuster.rules.gang;

import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.RuleCase;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.function.BiConsumer;

/** A rule about the gang as a whole, which only the workload that defines the gang can show. */
public abstract class GangRule extends Rule {
  protected GangRule(String id, Severity severity, String summary) {
    super(id, severity, summary);
  }

  /** One project's case of such a rule. */
  public static RuleCase caseOf(String rule, BiConsumer<GangFacts, Report> check) {
    return new RuleCase(rule, (subject, report) -> run(subject, report, check));
  }

  @Override
  public final void check(Subject subject, Report report) {
    run(subject, report, this::check);
  }

  private static void run(Subject subject, Report report, BiConsumer<GangFacts, Report> check) {
    GangFacts plan = GangFacts.of(subject);
    if (!plan.isPartOfAnother()) {
      // Each workload may still patch its runtime.
      check.accept(plan, report.doubtfulUnless(!plan.isRuntime()));
    }
  }

  protected abstract void check(GangFacts plan, Report report);
}
