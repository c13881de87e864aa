package io.podmuster.rules.dra;

import io.podmuster.rules.Rule;
import java.util.List;

/** The rules about dynamic resource allocation. */
public final class DraRules {
  public static final List<Rule> ALL = List.of(new DanglingClaim());

  private DraRules() {}
}
