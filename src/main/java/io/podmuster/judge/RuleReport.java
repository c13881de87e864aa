package io.podmuster.judge;

import io.podmuster.json.FieldPath;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.Collection;

/** Turns what one rule reports into findings of the severity that policy gives the rule. */
final class RuleReport implements Report {
  private final String rule;
  private final Severity severity;
  private final Collection<Finding> findings;

  RuleReport(String rule, Severity severity, Collection<Finding> findings) {
    this.rule = rule;
    this.severity = severity;
    this.findings = findings;
  }

  @Override
  public void add(FieldPath at, String message, String fix) {
    findings.add(finding(at, message, fix));
  }

  @Override
  public void addDoubtful(FieldPath at, String message, String fix) {
    findings.add(finding(at, message, fix).atMost(Severity.WARN));
  }

  private Finding finding(FieldPath at, String message, String fix) {
    return new Finding(
        rule,
        severity,
        at,
        at.beyond().map(place -> "In " + place + ": ").orElse("") + message,
        fix);
  }
}
