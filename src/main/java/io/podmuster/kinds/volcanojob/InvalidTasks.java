package io.podmuster.kinds.volcanojob;

import io.podmuster.json.Field;
import io.podmuster.rules.AwaitedNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import io.podmuster.text.Plural;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** It follows Volcano's admit_job.go. */
final class InvalidTasks extends Rule {
  private static final String NEVER = ", so Volcano will not run the job.";

  InvalidTasks() {
    super(
        "volcano.invalid-job",
        Severity.DENY,
        "A Volcano Job has no task, a task's minimum or partitions contradict its replicas, its dependencies name no task or form a cycle, or a plugin lacks the task that it needs.");
  }

  @Override
  public void check(Subject subject, Report report) {
    if (!subject.workload().is(VolcanoJobs.JOB)) {
      return;
    }
    Field spec = subject.workload().spec();
    List<Task> tasks = Task.allOf(spec);
    if (tasks.isEmpty()) {
      report.add(
          spec.get("tasks"),
          "The job has no task" + NEVER,
          "Add a task, or check the indentation.");
      return;
    }
    Map<String, List<Field>> awaited = new LinkedHashMap<>();
    for (Task task : tasks) {
      checkCounts(task, report);
      awaited.putIfAbsent(task.name(), task.dependencies());
    }
    AwaitedNames.check(awaited, "task", NEVER, report);
    requireTask(Plugins.of(spec), "mpi", "master", awaited.keySet(), report);
    requireTask(Plugins.of(spec), "ray", "head", awaited.keySet(), report);
  }

  private static void checkCounts(Task task, Report report) {
    long replicas = task.replicas().value();
    Field minimum = task.entry().get("minAvailable");
    if (minimum.numberOr(0) > replicas) {
      report.add(
          minimum,
          "Task %s needs %s pods and has %d%s"
              .formatted(task.name(), minimum.node(), replicas, NEVER),
          "Lower minAvailable, or raise replicas.");
    }
    Field policy = task.entry().get("partitionPolicy");
    long partitioned = task.partitions("totalPartitions") * task.partitions("partitionSize");
    if (policy.isPresent() && partitioned != replicas) {
      report.add(
          policy,
          "The partitions of task %s hold %s, and it has %d%s"
              .formatted(task.name(), Plural.of(partitioned, "pod"), replicas, NEVER),
          "Make replicas the product of totalPartitions and partitionSize.");
    }
  }

  private static void requireTask(
      Plugins plugins, String plugin, String role, Set<String> tasks, Report report) {
    String task = plugins.taskFor(plugin, role);
    if (plugins.has(plugin) && !tasks.contains(task)) {
      // Another release may know the argument at which this one stops.
      report
          .doubtfulUnless(plugins.argumentsOf(plugin).unread().isAbsent())
          .add(
              plugins.all().key(plugin),
              "The plugin %s needs a task named \"%s\", and the job has none%s"
                  .formatted(plugin, task, NEVER),
              "Give the plugin the argument --%s=NAME, with the name of that task."
                  .formatted(role));
    }
  }
}
