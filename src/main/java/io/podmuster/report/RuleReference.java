package io.podmuster.report;

import io.podmuster.judge.Examples;
import io.podmuster.model.Registry;
import io.podmuster.rules.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The catalogue in Markdown, as {@code docs/rules.md} holds it. */
public final class RuleReference {
  private static final String INTRODUCTION =
      """
      # Rules

      <!-- Generated from the catalogue by `make docs`. Do not edit. -->

      Admission, `podmuster check` and `podmuster audit` apply the same rules. `deny` refuses the object and `warn` lets it
      in with a warning. A rule that denies only warns where the fault depends on a version, a setting or another object.
      The [settings](settings.md) can change each rule's severity, and `podmuster rules ID` prints its examples in full.

      In an example, the last object is the one that is judged. With the lines marked `-` it breaks the rule, and with
      those marked `+` it breaks none.
      """;

  private RuleReference() {}

  public static String markdown(List<Rule> rules, Registry registry) {
    Map<String, List<Rule>> families =
        rules.stream()
            .sorted(Comparator.comparing(Rule::id))
            .collect(Collectors.groupingBy(Rule::family, TreeMap::new, Collectors.toList()));
    StringBuilder page =
        new StringBuilder(INTRODUCTION).append("\n| Family | Rules |\n|---|---|\n");
    families.forEach(
        (family, members) ->
            page.append("| [%s](#%1$s) | %s |\n".formatted(family, links(members))));
    families.forEach(
        (family, members) -> {
          page.append("\n## ").append(family).append('\n');
          members.forEach(rule -> section(rule, registry, page));
        });
    return page.toString();
  }

  private static String links(List<Rule> rules) {
    return rules.stream()
        .map(Rule::id)
        .map(id -> "[%s](#%s)".formatted(id.substring(id.indexOf('.') + 1), id.replace(".", "")))
        .collect(Collectors.joining(", "));
  }

  private static void section(Rule rule, Registry registry, StringBuilder page) {
    Examples examples = Examples.of(rule.id());
    page.append(
        "\n### %s\n\n**%s.** %s\n\n".formatted(rule.id(), rule.severity(), prose(rule.summary())));
    page.append("<details><summary>Example</summary>\n\n");
    block("With these settings:\n\n", "yaml", examples.settings(), page);
    block("As an update of:\n\n", "yaml", examples.before(), page);
    block(
        "", "diff", diff(examples.bad().lines().toList(), examples.good().lines().toList()), page);
    examples.judge(examples.bad(), registry).stream()
        .filter(finding -> finding.rule().equals(rule.id()))
        .findFirst()
        .ifPresent(
            finding ->
                page.append("> ")
                    .append(prose(finding.message() + " " + finding.fix()))
                    .append("\n\n"));
    page.append("</details>\n");
  }

  private static void block(String lead, String language, String text, StringBuilder page) {
    if (!text.isEmpty()) {
      page.append(lead)
          .append("```")
          .append(language)
          .append('\n')
          .append(text.stripTrailing())
          .append("\n```\n\n");
    }
  }

  private static String prose(String text) {
    return text.replaceAll("[<*$\\\\]", "\\\\$0");
  }

  /** Every line of both, with those outside their longest common subsequence marked. */
  private static String diff(List<String> from, List<String> to) {
    int[][] common = new int[from.size() + 1][to.size() + 1];
    for (int i = from.size() - 1; i >= 0; i--) {
      for (int j = to.size() - 1; j >= 0; j--) {
        common[i][j] =
            from.get(i).equals(to.get(j))
                ? common[i + 1][j + 1] + 1
                : Math.max(common[i + 1][j], common[i][j + 1]);
      }
    }
    StringJoiner lines = new StringJoiner("\n");
    int i = 0;
    int j = 0;
    while (i < from.size() || j < to.size()) {
      if (i < from.size() && j < to.size() && from.get(i).equals(to.get(j))) {
        lines.add(("  " + from.get(i++)).stripTrailing());
        j++;
      } else if (j == to.size() || (i < from.size() && common[i + 1][j] >= common[i][j + 1])) {
        lines.add(("- " + from.get(i++)).stripTrailing());
      } else {
        lines.add(("+ " + to.get(j++)).stripTrailing());
      }
    }
    return lines.toString();
  }
}
