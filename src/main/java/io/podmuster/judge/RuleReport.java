package io.podmuster.judge;

import io.podmuster.json.FieldPath;
import io.podmuster.json.Work;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.Collection;

/** Runs one rule, and turns what it reports into findings of the severity that policy gives it. */
final class RuleReport implements Report {
  /**
   * These two bound the memory that an object with 100,000 faults, or a megabyte name, can cost.
   */
  private static final int MAX_FINDINGS = 500;

  private static final int MAX_TEXT = 2048;

  /** Wording a finding, and all that is done with it later. */
  private static final int STEPS_PER_FINDING = 150;

  /** Ends a rule that has nothing more to add. */
  private static final class Enough extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Enough() {
      super("enough findings", null, false, false);
    }
  }

  private final Rule rule;
  private final Severity severity;
  private final Collection<Finding> findings;
  private int certain;
  private int doubtful;

  RuleReport(Rule rule, Severity severity, Collection<Finding> findings) {
    this.rule = rule;
    this.severity = severity;
    this.findings = findings;
  }

  /** Returns false if the budget for warnings ran out. */
  boolean run(Subject subject) {
    boolean canDeny = severity == Severity.DENY || rule.severity() == Severity.DENY;
    return canDeny
        ? check(subject)
        : Work.attempt(Work.Share.WARNINGS, () -> check(subject), false);
  }

  private boolean check(Subject subject) {

    try {
      if (!isFull()) {
        rule.check(subject, this);
      }
    } catch (Enough e) {
      // The rest would be dropped anyway.
    }
    return true;
  }

  /** No number of doubtful findings may crowd out one that denies. */
  private boolean isFull() {
    return (severity == Severity.DENY ? certain : certain + doubtful) >= MAX_FINDINGS;
  }

  @Override
  public void add(FieldPath at, String message, String fix) {
    spendOn(message, fix);
    certain++;
    keep(finding(at, message, fix));
  }

  @Override
  public void addDoubtful(FieldPath at, String message, String fix) {
    spendOn(message, fix);
    if (++doubtful <= MAX_FINDINGS) {
      keep(finding(at, message, fix).atMost(Severity.WARN));
    }
  }

  private static void spendOn(String message, String fix) {
    Work.spend(STEPS_PER_FINDING);
    Work.spendOnText(2L * (message.length() + fix.length()));
  }

  private void keep(Finding finding) {
    findings.add(finding);
    if (isFull()) {
      throw new Enough();
    }
  }

  private Finding finding(FieldPath at, String message, String fix) {
    return new Finding(
        rule.id(),
        severity,
        at,
        at.beyond().map(place -> "In " + shorten(place) + ": ").orElse("") + shorten(message),
        shorten(fix));
  }

  private static String shorten(String text) {
    return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT) + "...";
  }
}
