package io.podmuster.schedulers.yunikorn;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.program.ProgramRule;
import io.podmuster.text.Prose;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Follows yunikorn-core, tryPlaceholderAllocate in objects/application.go. */
final class SmallPlaceholder extends ProgramRule {
  SmallPlaceholder() {
    super(
        "program.small-placeholder",
        "A pod requests more than the minResource of its YuniKorn task group. YuniKorn then gives up the placeholders, and schedules the pods one by one.");
  }

  @Override
  public void check(Subject subject, Report report) {
    List<Field> members =
        Lists.filter(
            subject.workload().templates(),
            template ->
                !Yunikorn.SCHEDULER.groupNameOn(template).text().isEmpty()
                    && mayRunOnYunikorn(template, subject));
    if (members.isEmpty() || subject.workload().isRuntime()) {
      return;
    }
    // YuniKorn reads the list on the first pod that it sees, so the others may leave it out.
    Map<String, Resources> shared =
        Lists.first(members, template -> template.annotation(Yunikorn.TASK_GROUPS).isPresent())
            .map(SmallPlaceholder::placeholdersOf)
            .orElse(Map.of());
    for (Field template : members) {
      Field name = Yunikorn.SCHEDULER.groupNameOn(template);
      Field list = template.annotation(Yunikorn.TASK_GROUPS);
      Resources placeholder =
          (list.isPresent() ? placeholdersOf(template) : shared).get(name.text());
      if (placeholder != null) {
        compare(Resources.ofPod(template), placeholder, name.text(), list.or(name), report);
      }
    }
  }

  private static boolean mayRunOnYunikorn(Field template, Subject subject) {
    return Pods.scheduler(template).equals(Pods.DEFAULT_SCHEDULER)
        || subject
            .context()
            .schedulerOf(template)
            .orElse(Yunikorn.SCHEDULER)
            .equals(Yunikorn.SCHEDULER);
  }

  private static Map<String, Resources> placeholdersOf(Field template) {
    Map<String, Resources> placeholders = new HashMap<>();
    for (Field group :
        YunikornTaskGroups.parse(template.annotation(Yunikorn.TASK_GROUPS).text())
            .orElse(Field.ABSENT)
            .items()) {
      if (group.get("minResource").node().isObject()) {
        placeholders.putIfAbsent(group.get("name").text(), Resources.of(group.get("minResource")));
      }
    }
    return placeholders;
  }

  private static void compare(
      Resources pod, Resources placeholder, String group, Field at, Report report) {
    List<String> larger =
        List.copyOf(
            pod.only(name -> pod.get(name).compareTo(placeholder.get(name)) > 0)
                .amounts()
                .keySet());
    if (!larger.isEmpty()) {
      report.add(
          at,
          "The pod requests %s, and the placeholders of task group \"%s\" reserve %s, so YuniKorn will release them and the pods lose their gang."
              .formatted(
                  Prose.list(
                      Lists.map(larger, name -> Quantity.format(name, pod.get(name)) + " " + name)),
                  group,
                  Prose.list(
                      Lists.map(larger, name -> Quantity.format(name, placeholder.get(name))))),
          "Make the group's minResource at least what the pod requests.");
    }
  }
}
