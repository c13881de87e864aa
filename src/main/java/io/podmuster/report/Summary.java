package io.podmuster.report;

import io.podmuster.judge.Coverage;
import io.podmuster.settings.Severity;
import io.podmuster.text.Plural;
import io.podmuster.text.Printable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The closing lines for people: what was left out, then what was judged. JSON has every name. */
final class Summary {
  static final String NOTHING_JUDGED =
      "Nothing was judged: the input holds no workload that Podmuster can read.";

  private static final int MOST_NAMED = 8;

  private Summary() {}

  static List<String> omissions(RunOutcome outcome) {
    List<String> lines = new ArrayList<>();
    if (outcome.judgedNothing()) {
      lines.add(NOTHING_JUDGED);
    }
    outcome
        .skippedFiles()
        .forEach(
            (reason, names) ->
                add("Skipped " + reason.title + " (" + names.size() + ")", names, lines));
    add("Consulted", counted(outcome.consultedKinds()), lines);
    add("Skipped kinds that have no rules", counted(outcome.skippedKinds()), lines);
    add(
        outcome.skippedKinds().isEmpty() ? "Skipped" : "Also skipped",
        counted(outcome.skippedObjects()),
        lines);
    add(
        "No verdict rests on these, since equally near files define them differently",
        outcome.ambiguities(),
        lines);
    Map<String, RunOutcome.SkippedRules> byCause = new LinkedHashMap<>();
    for (RunOutcome.SkippedRules skipped : outcome.skippedRules()) {
      String cause =
          skipped.rules().contains(Coverage.EVERY_POD_RULE) ? skipped.need() : skipped.why();
      byCause.merge(cause, skipped, RunOutcome.SkippedRules::plus);
    }
    for (RunOutcome.SkippedRules skipped : byCause.values()) {
      add(
          "Rules skipped " + skipped.reason(),
          skipped.rules().contains(Coverage.EVERY_POD_RULE)
              ? List.of("all that judge the pods it defines")
              : byFamily(skipped.rules()),
          lines);
    }
    return lines.stream().map(Printable::of).toList();
  }

  /** Many rules are told as "fit (9)". */
  private static List<String> byFamily(List<String> rules) {
    if (rules.size() <= MOST_NAMED / 2) {
      return rules;
    }
    Map<String, Integer> families = new TreeMap<>();
    rules.forEach(rule -> families.merge(rule.substring(0, rule.indexOf('.')), 1, Integer::sum));
    return counted(families);
  }

  private static void add(String title, Collection<String> names, List<String> lines) {
    if (!names.isEmpty()) {
      lines.add(
          "%s: %s%s."
              .formatted(
                  title,
                  names.stream().limit(MOST_NAMED).collect(Collectors.joining(", ")),
                  names.size() > MOST_NAMED
                      ? " and " + (names.size() - MOST_NAMED) + " more"
                      : ""));
    }
  }

  static String totals(RunOutcome outcome) {
    StringJoiner totals =
        new StringJoiner(
            ", ", "Judged " + Plural.of(outcome.judged().size(), "object") + ": ", ".");
    totals
        .add(Plural.of(outcome.count(Severity.DENY), "error"))
        .add(Plural.of(outcome.warnings(), "warning"));
    if (outcome.count(Severity.AUDIT) > 0) {
      totals.add(Plural.of(outcome.count(Severity.AUDIT), "note"));
    }
    if (outcome.exemptions() > 0) {
      totals.add(Plural.of(outcome.exemptions(), "exemption"));
    }
    if (outcome.accepted() > 0) {
      totals.add(outcome.accepted() + " in the baseline");
    }
    if (outcome.isIncomplete()) {
      totals.add(Plural.of(outcome.unreadable(), "unreadable input"));
    }
    return totals.toString();
  }

  /** The most frequent first. */
  private static List<String> counted(Map<String, Integer> counts) {
    return counts.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(each -> each.getKey() + " (" + each.getValue() + ")")
        .toList();
  }
}
