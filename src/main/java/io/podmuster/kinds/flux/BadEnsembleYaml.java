package io.podmuster.kinds.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.List;
import java.util.function.Predicate;

final class BadEnsembleYaml extends MemberRule {
  private static final String FAILS = "so the runner will fail once the lead broker starts.";

  /** What a value must be, if it is written at all. */
  private enum Type {
    STRING("a string", JsonNode::isTextual),
    FLAG("true or false", JsonNode::isBoolean),
    NUMBER("a number", JsonNode::isNumber),
    WHOLE("a whole number", JsonNode::isIntegralNumber),
    LIST("a list", JsonNode::isArray),
    MAP("a mapping", JsonNode::isObject);

    private final String name;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Predicate<JsonNode> test;

    Type(String name, Predicate<JsonNode> test) {
      this.name = name;
      this.test = test;
    }
  }

  BadEnsembleYaml() {
    super(
        "flux.bad-ensemble-yaml",
        Severity.DENY,
        "A member's embedded YAML does not parse, lacks a required key or has a value of the wrong type. Nothing reads it before the lead broker starts, or before the rule fires.");
  }

  @Override
  void check(EnsembleMember member, Report report) {
    Field text = member.source().get("ensemble");
    EnsembleMember.Problem problem = member.problem().orElse(null);
    if (problem != null && problem.invalid()) {
      report.add(
          text,
          "The YAML does not parse (%s), %s".formatted(problem.why(), FAILS),
          "Correct the YAML inside the string.");
    } else if (problem != null) {
      report.addDoubtful(
          text,
          "The YAML was not checked: %s.".formatted(problem.why()),
          "Make it smaller to have it checked.");
    } else if (!member.config().node().isObject()) {
      report.add(
          text,
          "The string holds no mapping with jobs and rules, so the member can never run.",
          "Write the ensemble's YAML into it.");
    } else {
      config(member.config(), report);
    }
  }

  private static void config(Field config, Report report) {
    required(config, "jobs", Type.LIST, report);
    required(config, "rules", Type.LIST, report);
    optional(config.get("custom"), Type.STRING, report);
    optional(config.get("logging"), Type.MAP, report);
    logging(config.get("logging"), report);
    config.get("jobs").items().stream()
        .filter(job -> optional(job, Type.MAP, report))
        .forEach(job -> job(job, report));
    config.get("rules").items().stream()
        .filter(rule -> optional(rule, Type.MAP, report))
        .forEach(rule -> rule(rule, report));
  }

  private static void logging(Field logging, Report report) {
    List<String> keys = List.of("debug", "heartbeat");
    for (String key : logging.entries().keySet()) {
      if (!keys.contains(key)) {
        report.add(
            logging.get(key),
            "logging has no key \"%s\", %s".formatted(key, FAILS),
            NearNames.didYouMean(key, keys) + "Its keys are debug and heartbeat.");
      }
    }
    optional(logging.get("debug"), Type.FLAG, report);
    optional(logging.get("heartbeat"), Type.NUMBER, report);
    if (logging.get("heartbeat").node().doubleValue() < 0) {
      report.add(
          logging.get("heartbeat"),
          "The heartbeat is negative, so queued jobs would never be sampled.",
          "Use a number of seconds, such as 60.");
    }
  }

  private static void job(Field job, Report report) {
    required(job, "name", Type.STRING, report);
    required(job, "command", Type.STRING, report);
    optional(job.get("workdir"), Type.STRING, report);
    optional(job.get("count"), Type.WHOLE, report);
    optional(job.get("nodes"), Type.WHOLE, report);
    optional(job.get("tasks"), Type.NUMBER, report);
    optional(job.get("duration"), Type.NUMBER, report);
  }

  private static void rule(Field rule, Report report) {
    required(rule, "trigger", Type.STRING, report);
    required(rule, "action", Type.MAP, report);
    optional(rule.get("name"), Type.STRING, report);
    Field action = rule.get("action");
    optional(action.get("repetitions"), Type.WHOLE, report);
    for (Field nullable : List.of(action.get("value"), action.get("backoff"))) {
      if (nullable.isPresent()) {
        optional(nullable, Type.WHOLE, report);
      }
    }
  }

  private static void required(Field parent, String key, Type type, Report report) {
    if (parent.get(key).node().isMissingNode()) {
      report.add(
          parent.get(key),
          "%s is missing, %s".formatted(key, FAILS),
          "Add it as %s.".formatted(type.name));
    }
    optional(parent.get(key), type, report);
  }

  private static boolean optional(Field field, Type type, Report report) {
    JsonNode value = field.node();
    boolean fits = value.isMissingNode() || type.test.test(value);
    if (!fits) {
      report.add(
          field,
          "The value must be %s, not %s, or the runner will fail on it."
              .formatted(
                  type.name,
                  value.isContainerNode() ? "a " + (value.isArray() ? "list" : "mapping") : value),
          "Correct the value.");
    }
    return fits;
  }
}
