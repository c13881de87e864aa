package io.podmuster.rules;

import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.settings.Severity;

/**
 * One kind of fault. A rule is one file, listed in a {@link RuleList}, with {@code bad.yaml} and
 * {@code good.yaml} under {@code src/main/resources/rules/<id>/}.
 */
public abstract class Rule {
  private final String id;
  private final Severity severity;
  private final String summary;

  /**
   * @param id {@code family.what-is-wrong}; it never changes
   * @param severity deny only if the object itself proves that it cannot work
   * @param summary one or two sentences for the rule reference: the fault and what it leads to
   */
  protected Rule(String id, Severity severity, String summary) {
    this.id = id;
    this.severity = severity;
    this.summary = summary;
  }

  public final String id() {
    return id;
  }

  /** The part of the id before the dot. */
  public final String family() {
    return id.substring(0, id.indexOf('.'));
  }

  /** The severity unless the settings say otherwise. */
  public final Severity severity() {
    return severity;
  }

  public final String summary() {
    return summary;
  }

  public Effect effect() {
    return Effect.BY_SEVERITY;
  }

  /** Whether an Event with this reason shows that what a warning foretold has happened. */
  public boolean isConfirmedBy(String eventReason) {
    return false;
  }

  /**
   * Whether a report should say that the rule was skipped, if it looked for objects of this kind
   * and none was known.
   */
  public boolean needs(Kind kind) {
    // It only fills in defaults, and a rule that is about it says so.
    return !kind.equals(Kinds.LIMIT_RANGE) || id().endsWith("limit-range");
  }

  /** Reports every instance of the fault. What cannot be known is no finding. */
  public abstract void check(Subject subject, Report report);
}
