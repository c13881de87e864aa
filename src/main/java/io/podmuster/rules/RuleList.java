package io.podmuster.rules;

import io.podmuster.model.Contribution;
import java.util.List;

/**
 * Rules for the catalogue.
 *
 * @param before the rule ahead of whose findings theirs are reported; if empty, each goes with the
 *     rules of its family
 */
public record RuleList(String before, List<Rule> rules) implements Contribution {
  public static RuleList of(Rule... rules) {
    return new RuleList("", List.of(rules));
  }

  public static RuleList before(String rule, Rule... rules) {
    return new RuleList(rule, List.of(rules));
  }
}
