package io.podmuster.report;

import io.podmuster.judge.Coverage;
import io.podmuster.settings.Severity;
import io.podmuster.text.Plural;
import io.podmuster.text.Printable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The closing lines for people: what was left out, then what was judged. */
final class Summary {
  private Summary() {}

  static List<String> omissions(RunOutcome outcome) {
    List<String> lines = new ArrayList<>();
    if (!outcome.skippedKinds().isEmpty()) {
      lines.add("Skipped kinds that have no rules: " + counted(outcome.skippedKinds()) + ".");
    }
    if (!outcome.skippedObjects().isEmpty()) {
      lines.add(
          (lines.isEmpty() ? "Skipped: " : "Also skipped: ")
              + counted(outcome.skippedObjects())
              + ".");
    }
    Map<String, RunOutcome.SkippedRules> byCause = new LinkedHashMap<>();
    for (RunOutcome.SkippedRules skipped : outcome.skippedRules()) {
      String cause =
          skipped.rules().contains(Coverage.EVERY_POD_RULE) ? skipped.need() : skipped.why();
      byCause.merge(cause, skipped, RunOutcome.SkippedRules::plus);
    }
    for (RunOutcome.SkippedRules skipped : byCause.values()) {
      String rules =
          skipped.rules().contains(Coverage.EVERY_POD_RULE)
              ? "all that judge the pods it defines"
              : String.join(", ", skipped.rules());
      lines.add("Rules skipped " + skipped.reason() + ": " + rules + ".");
    }
    return lines.stream().map(Printable::of).toList();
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
    if (outcome.isIncomplete()) {
      totals.add(Plural.of(outcome.unreadable(), "unreadable input"));
    }
    return totals.toString();
  }

  private static String counted(Map<String, Integer> counts) {
    return counts.entrySet().stream()
        .map(each -> each.getKey() + " (" + each.getValue() + ")")
        .collect(Collectors.joining(", "));
  }
}
