package io.podmuster.schedulers.volcano;

import io.podmuster.json.Field;
import io.podmuster.model.Count;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.rules.gang.StatedGang;
import io.podmuster.settings.Severity;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class VolcanoTaskMinimum extends GangRule {
  private static final String TASK = "volcano.sh/task-spec";

  VolcanoTaskMinimum() {
    super(
        "gang.volcano-task-minimum",
        Severity.WARN,
        "A Volcano PodGroup's minTaskMember names a task that no pod has, so the group never starts; or it adds up to more than minMember, so Volcano skips it.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    Workload workload = plan.workload();
    if (workload.is(Volcano.POD_GROUP) && isSkipped(workload.spec())) {
      report.add(
          workload.spec().get("minTaskMember"),
          skipped("The group", workload.spec()),
          "Raise minMember to the sum.");
    }
    for (StatedGang gang : plan.gangs()) {
      Field group = gang.podGroup().get("spec");
      if (!gang.isOf(Volcano.SCHEDULER) || group.get("minTaskMember").isAbsent()) {
        continue;
      }
      if (isSkipped(group)) {
        report.add(
            gang.at(), skipped(gang.title(), group), "Raise the PodGroup's minMember to the sum.");
      } else if (plan.showsAllPods() && gang.isCountable()) {
        checkTasks(gang, group, report);
      }
    }
  }

  private static void checkTasks(StatedGang gang, Field group, Report report) {
    Set<String> tasks = new HashSet<>();
    gang.sets()
        .forEach(
            set ->
                tasks.add(set.template().annotation(TASK).or(set.template().label(TASK)).text()));
    List<String> missing =
        group.get("minTaskMember").entries().entrySet().stream()
            .filter(entry -> entry.getValue().numberOr(0) > 0 && !tasks.contains(entry.getKey()))
            .map(Map.Entry::getKey)
            .toList();
    if (!missing.isEmpty()) {
      report.add(
          gang.at(),
          "%s waits for pods of task \"%s\", which no template here has. Unless other pods join the group, nothing will start."
              .formatted(gang.title(), String.join("\", \"", missing)),
          "Set the annotation %s on the templates, or correct minTaskMember.".formatted(TASK));
    }
  }

  private static boolean isSkipped(Field group) {
    return sum(group) > group.get("minMember").numberOr(0);
  }

  private static String skipped(String title, Field group) {
    return "%s has minMember %d, below the %d that its minTaskMember adds up to, so Volcano will ignore minTaskMember."
        .formatted(title, group.get("minMember").numberOr(0), sum(group));
  }

  private static long sum(Field group) {
    return group.get("minTaskMember").entries().values().stream()
        .mapToLong(count -> Count.of(count, 0).value())
        .sum();
  }
}
