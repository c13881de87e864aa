package io.podmuster.settings;

import java.util.Locale;

/** What a finding does, from mildest to hardest. */
public enum Severity {
  /** The rule is not run. */
  OFF,
  /** Counted and logged, but unseen by the caller. */
  AUDIT,
  WARN,
  DENY;

  public Severity atMost(Severity cap) {
    return compareTo(cap) > 0 ? cap : this;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
