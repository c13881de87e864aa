package io.podmuster.schedulers.yunikorn;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.settings.Severity;
import java.util.Optional;

final class YunikornTaskGroups extends GangRule {
  YunikornTaskGroups() {
    super(
        "gang.yunikorn-task-groups",
        Severity.WARN,
        "YuniKorn cannot use the task-groups annotation, so it records an Event and schedules the pods with no gang.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (Field template : plan.workload().templates()) {
      Field groups = template.annotation(Yunikorn.TASK_GROUPS);
      if (groups.isPresent()) {
        fault(groups.text())
            .ifPresent(
                fault ->
                    report.add(
                        groups,
                        fault + ", so YuniKorn will schedule the pods with no gang.",
                        "Write a JSON list such as [{\"name\": \"workers\", \"minMember\": 4, \"minResource\": {\"cpu\": \"1\"}}]."));
      }
    }
  }

  /** Empty if the annotation's value is not valid JSON. */
  static Optional<Field> parse(String text) {
    try {
      return Optional.of(
          Field.of(
              Json.mapper()
                  .reader()
                  .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                  .readTree(text)));
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  private static Optional<String> fault(String text) {
    Field groups = parse(text).orElse(null);
    if (groups == null) {
      return Optional.of("The value is not valid JSON");
    }
    if (!groups.node().isArray()) {
      return Optional.of("The value is no JSON list");
    }
    for (Field group : groups.items()) {
      String name = group.get("name").text();
      if (name.isEmpty()) {
        return Optional.of("A task group has no name");
      }
      if (group.get("minMember").numberOr(0) < 1) {
        return Optional.of("Task group \"%s\" has no minMember of 1 or more".formatted(name));
      }
      if (!group.get("minResource").node().isObject()) {
        return Optional.of(
            "Task group \"%s\" has no minResource (in the singular)".formatted(name));
      }
    }
    return Optional.empty();
  }
}
