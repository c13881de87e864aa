package io.podmuster.report;

import io.podmuster.manifest.InputProblem;
import io.podmuster.rules.Finding;
import java.util.Locale;

/** A severity in the words that compilers, SARIF and CI systems share. */
public enum SeverityLabel {
  ERROR,
  WARNING,
  NOTE;

  public static SeverityLabel of(Finding finding) {
    return switch (finding.severity()) {
      case DENY -> ERROR;
      case WARN -> WARNING;
      case AUDIT, OFF -> NOTE;
    };
  }

  static SeverityLabel of(InputProblem problem) {
    return problem.fatal() ? ERROR : WARNING;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
