package io.podmuster.rules;

import io.podmuster.json.FieldPath;
import io.podmuster.settings.Severity;

/** One fault in one object. */
public record Finding(String rule, Severity severity, FieldPath field, String message, String fix) {
  public Finding atMost(Severity cap) {
    return new Finding(rule, severity.atMost(cap), field, message, fix);
  }

  public boolean denies() {
    return severity == Severity.DENY;
  }
}
