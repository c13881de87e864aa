package io.podmuster.rules.name;

import io.podmuster.rules.Rule;
import java.util.List;

/** The rules about names, and about the names that operators derive from them. */
public final class NameRules {
  public static final List<Rule> ALL =
      List.of(new NameTooLong(), new InvalidName(), new DuplicateName());

  private NameRules() {}
}
