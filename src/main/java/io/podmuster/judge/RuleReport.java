package io.podmuster.judge;

import io.podmuster.json.FieldPath;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.Collection;

/** Turns what one rule reports into findings of the severity that policy gives the rule. */
final class RuleReport implements Report {
  /**
   * These two bound the memory that an object with 100,000 faults, or a megabyte name, can cost.
   */
  private static final int MAX_FINDINGS = 500;

  private static final int MAX_TEXT = 2048;

  private final String rule;
  private final Severity severity;
  private final Collection<Finding> findings;
  private int certain;
  private int doubtful;

  RuleReport(String rule, Severity severity, Collection<Finding> findings) {
    this.rule = rule;
    this.severity = severity;
    this.findings = findings;
  }

  @Override
  public void add(FieldPath at, String message, String fix) {
    if (++certain <= MAX_FINDINGS) {
      findings.add(finding(at, message, fix));
    }
  }

  @Override
  public void addDoubtful(FieldPath at, String message, String fix) {
    if (++doubtful <= MAX_FINDINGS) {
      findings.add(finding(at, message, fix).atMost(Severity.WARN));
    }
  }

  private Finding finding(FieldPath at, String message, String fix) {
    return new Finding(
        rule,
        severity,
        at,
        at.beyond().map(place -> "In " + place + ": ").orElse("") + shorten(message),
        shorten(fix));
  }

  private static String shorten(String text) {
    return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT) + "...";
  }
}
