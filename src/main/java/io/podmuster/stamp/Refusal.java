package io.podmuster.stamp;

import io.podmuster.json.Field;
import io.podmuster.rules.Finding;
import io.podmuster.settings.Severity;

/**
 * A pod cannot be given its identity. No policy softens this: a member without it cannot be mended
 * later.
 */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Finding finding;

  public Refusal(String rule, Field at, String message, String fix) {
    this(new Finding(rule, Severity.DENY, at.path(), message, fix));
  }

  Refusal(Finding finding) {
    super(finding.message(), null, false, false);
    this.finding = finding;
  }

  public Finding finding() {
    return finding;
  }
}
