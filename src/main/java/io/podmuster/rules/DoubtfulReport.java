package io.podmuster.rules;

import io.podmuster.json.FieldPath;

/** A report whose every finding is doubtful. */
public final class DoubtfulReport implements Report {
  private final Report report;

  private DoubtfulReport(Report report) {
    this.report = report;
  }

  public static Report when(boolean doubtful, Report report) {
    return doubtful ? new DoubtfulReport(report) : report;
  }

  @Override
  public void add(FieldPath at, String message, String fix) {
    report.addDoubtful(at, message, fix);
  }

  @Override
  public void addDoubtful(FieldPath at, String message, String fix) {
    report.addDoubtful(at, message, fix);
  }
}
