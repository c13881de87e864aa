package io.podmuster.kinds.flux;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class RuleCannotFire extends MemberRule {
  static final List<String> TRIGGERS = List.of("start", "metric", "job-depend", "job-finish");

  private static final List<String> ACTIONS =
      List.of("submit", "terminate", "custom", "grow", "shrink");
  private static final List<String> OUTCOMES = List.of("finished", "success", "failed");
  private static final List<String> STATISTICS =
      List.of("mean", "variance", "iqr", "max", "min", "mad");
  private static final Pattern WORD = Pattern.compile("\\w++");
  private static final Pattern COMPARISON = Pattern.compile("\\s*+[<>]=?\\s*+\\d++\\s*+");

  RuleCannotFire() {
    super(
        "flux.rule-cannot-fire",
        Severity.DENY,
        "An ensemble rule has a trigger, metric, condition, action or label that the runner cannot use. It fails at start, never fires, or fails when it does, hours in.");
  }

  @Override
  void check(EnsembleMember member, Report report) {
    Set<String> jobs = jobNames(member);
    boolean hasCode = hasCustomCode(member);
    Predicate<String> defined = mayDefine(member.config().get("custom").text());
    for (Field rule : member.rules()) {
      Field trigger = rule.get("trigger");
      if (trigger.node().isTextual() && !TRIGGERS.contains(trigger.text())) {
        report.add(
            trigger,
            "The runner refuses the trigger \"%s\" at start.".formatted(trigger.text()),
            NearNames.didYouMean(trigger.text(), TRIGGERS)
                + "Use start, metric, job-depend or job-finish.");
      }
      if (trigger.is("metric")) {
        metric(rule.get("name"), jobs, hasCode, report);
      }
      condition(rule.get("when"), report);
      if (rule.get("action").node().isObject()) {
        action(rule.get("action"), jobs, defined, report);
      }
    }
  }

  private static void metric(Field path, Set<String> jobs, boolean custom, Report report) {
    String[] steps = path.text().split("\\.", 4);
    if (steps.length == 3
        && steps[0].equals("count")
        && jobs.contains(steps[1])
        && OUTCOMES.contains(steps[2])) {
      return;
    }
    if (steps.length == 2
        && STATISTICS.contains(steps[0])
        && Stream.of("-pending", "-duration")
            .anyMatch(
                end ->
                    steps[1].endsWith(end)
                        && jobs.contains(
                            steps[1].substring(0, steps[1].length() - end.length())))) {
      return;
    }
    String message =
        "The runner records no metric \"%s\", so the rule never fires%s."
            .formatted(path.text(), custom ? " unless the custom code records it" : "");
    String fix =
        "Use count.<job>.finished, .success or .failed, or <statistic>.<job>-pending or -duration with one of %s. The job's name must hold no dot."
            .formatted(String.join(", ", STATISTICS));
    if (custom) {
      report.addDoubtful(path, message, fix);
    } else {
      report.add(path, message, fix);
    }
  }

  private static void condition(Field when, Report report) {
    if (!when.node().isMissingNode()
        && !when.node().isNumber()
        && !COMPARISON.matcher(when.text()).matches()) {
      report.add(
          when,
          "The runner refuses or misreads the condition %s: it cuts a fraction at the dot and knows only <, <=, > and >=."
              .formatted(when.node().isContainerNode() ? "here" : when.node()),
          "Write an operator and a whole number, such as \"> 5\", or an unquoted number for equality.");
    }
  }

  private static void action(
      Field action, Set<String> jobs, Predicate<String> defined, Report report) {
    Field name = action.get("name");
    Field label = action.get("label");
    if (!ACTIONS.contains(name.text())) {
      report.add(
          name,
          "The runner knows no action \"%s\", and fails at start.".formatted(name.text()),
          NearNames.didYouMean(name.text(), ACTIONS)
              + "Use submit, terminate, custom, grow or shrink.");
    } else if (name.is("submit") && !jobs.contains(label.text())) {
      report.add(
          label,
          "There is no job \"%s\" to submit, so the runner fails when the rule fires."
              .formatted(label.text()),
          NearNames.didYouMean(label.text(), jobs) + "Set label to the name of an entry of jobs.");
    } else if (name.is("custom") && !defined.test(label.text())) {
      report.add(
          label,
          "The custom code defines no function \"%s\", so the runner fails at start."
              .formatted(label.text()),
          "Set label to a function that custom defines.");
    }
    Field repetitions = action.get("repetitions");
    if (repetitions.numberOr(1) < 1) {
      report.add(
          repetitions,
          "With %d repetitions the action never runs.".formatted(repetitions.numberOr(0)),
          "Use 1 or more, or remove the rule.");
    }
  }

  /**
   * Python has many ways to bind a name, so any mention of it, or an import of everything, will do.
   */
  private static Predicate<String> mayDefine(String code) {
    if (code.contains("import *")) {
      return function -> !function.isEmpty();
    }
    Set<String> words = words(code).collect(Collectors.toSet());
    // A name with other letters than ASCII's is several words here, and each must be mentioned.
    return function -> {
      List<String> parts = words(function).toList();
      return !function.isEmpty() && !code.isEmpty() && words.containsAll(parts);
    };
  }

  private static Stream<String> words(String text) {
    Work.spend(2L * text.length());
    return WORD.matcher(text).results().map(MatchResult::group);
  }
}
