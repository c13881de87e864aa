package io.podmuster.rules;

import io.podmuster.json.FieldPath;
import io.podmuster.settings.Severity;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One fault in one object. */
public record Finding(String rule, Severity severity, FieldPath field, String message, String fix) {
  public Finding atMost(Severity cap) {
    return new Finding(rule, severity.atMost(cap), field, message, fix);
  }

  public boolean denies() {
    return severity == Severity.DENY;
  }

  /** The field comes first: it soonest tells apart the findings on keys whose hashes collide. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Finding that
        && field.equals(that.field)
        && severity == that.severity
        && rule.equals(that.rule)
        && message.equals(that.message)
        && fix.equals(that.fix);
  }

  @Override
  public int hashCode() {
    return Objects.hash(rule, field, message);
  }
}
