package io.podmuster.report;

import java.io.PrintWriter;
import java.util.Locale;

/** The ways to print an outcome. */
public enum ReportFormat {
  TEXT,
  JSON,
  SARIF,
  JUNIT,
  GITHUB;

  /** Only text has colour. */
  public void write(RunOutcome outcome, PrintWriter out, boolean colour) {
    switch (this) {
      case TEXT -> new TextFormat(out, colour).write(outcome);
      case JSON -> JsonFormat.write(outcome, out);
      case SARIF -> SarifFormat.write(outcome, out);
      case JUNIT -> JunitFormat.write(outcome, out);
      case GITHUB -> GithubFormat.write(outcome, out);
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
