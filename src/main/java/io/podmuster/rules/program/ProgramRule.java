package io.podmuster.rules.program;

import io.podmuster.kube.Kind;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Rule;
import io.podmuster.settings.Severity;

/** A rule about what a program does once its pods run. An image can hold surprises, so it warns. */
public abstract class ProgramRule extends Rule {
  protected ProgramRule(String id, String summary) {
    super(id, Severity.WARN, summary);
  }

  /** Whatever else is not known is taken in the program's favour. */
  @Override
  public boolean needs(Kind kind) {
    return false;
  }

  /** The pods are created and placed all the same. */
  @Override
  public final Effect effect() {
    return Effect.NONE;
  }
}
