package io.podmuster.report;

import io.podmuster.manifest.Problem;
import io.podmuster.rules.Finding;
import java.util.Locale;

/** A severity in the words that compilers, SARIF and CI systems share. */
enum Grade {
  ERROR,
  WARNING,
  NOTE;

  static Grade of(Finding finding) {
    return switch (finding.severity()) {
      case DENY -> ERROR;
      case WARN -> WARNING;
      case AUDIT, OFF -> NOTE;
    };
  }

  static Grade of(Problem problem) {
    return problem.fatal() ? ERROR : WARNING;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
