package io.podmuster.kinds.flux;

import io.podmuster.json.Field;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.List;

final class SuspectRule extends MemberRule {
  private static final List<String> TOP = List.of("jobs", "rules", "logging", "custom");
  private static final List<String> JOB =
      List.of("name", "command", "workdir", "count", "nodes", "tasks", "duration");
  private static final List<String> RULE = List.of("trigger", "name", "when", "action");
  private static final List<String> ACTION =
      List.of("name", "label", "value", "repetitions", "backoff");

  SuspectRule() {
    super(
        "flux.suspect-rule",
        Severity.WARN,
        "An ensemble's YAML has a key or condition that the runner ignores, or a resize that runs only once.");
  }

  @Override
  void check(EnsembleMember member, Report report) {
    unknownKeys(member.config(), TOP, report);
    member.config().get("jobs").items().forEach(job -> unknownKeys(job, JOB, report));
    for (Field rule : member.rules()) {
      Field action = rule.get("action");
      unknownKeys(rule, RULE, report);
      unknownKeys(action, ACTION, report);
      String name = action.get("name").text();
      boolean recurs = !rule.get("trigger").is("start");
      if ((name.equals("grow") || name.equals("shrink"))
          && recurs
          && action.get("repetitions").node().isMissingNode()) {
        report.add(
            action.get("repetitions"),
            "Without repetitions, this %s runs only once.".formatted(name),
            "Set repetitions, to 1 if that is meant.");
      }
      String trigger = rule.get("trigger").text();
      if (rule.get("when").isPresent()
          && RuleCannotFire.TRIGGERS.contains(trigger)
          && !trigger.equals("metric")) {
        report.add(
            rule.get("when"),
            "Only metric rules have a condition, so this one fires on every %s.".formatted(trigger),
            "Remove when, or use the trigger metric.");
      }
    }
  }

  private static void unknownKeys(Field mapping, List<String> known, Report report) {
    for (String key : mapping.entries().keySet()) {
      if (!known.contains(key)) {
        // The runner's own README has this slip.
        String hint =
            key.equals("replications")
                ? "Did you mean \"repetitions\"? "
                : NearNames.didYouMean(key, known);
        report.add(
            mapping.get(key),
            "The runner ignores the key \"%s\".".formatted(key),
            hint + "The keys here are " + String.join(", ", known) + ".");
      }
    }
  }
}
