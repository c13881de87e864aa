package io.podmuster.rules.gang;

import io.podmuster.rules.Rule;
import java.util.List;

/** The rules about gangs that are ambiguous or can never form. */
public final class GangRules {
  public static final List<Rule> ALL = List.of(new TwoMechanisms());

  private GangRules() {}
}
