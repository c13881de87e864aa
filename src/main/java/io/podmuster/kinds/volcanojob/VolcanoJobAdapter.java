package io.podmuster.kinds.volcanojob;

import com.fasterxml.jackson.databind.node.LongNode;
import io.podmuster.json.Field;
import io.podmuster.json.MergedTree;
import io.podmuster.kube.Lists;
import io.podmuster.model.Count;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.OperatorGroups;
import io.podmuster.model.PodSet;
import io.podmuster.model.StartOrder;
import io.podmuster.model.Submission;
import io.podmuster.model.Supplies;
import io.podmuster.model.Workload;
import io.podmuster.schedulers.volcano.Volcano;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Reads a Job as Volcano's job_controller_actions.go and job_controller_util.go do. */
final class VolcanoJobAdapter {
  private VolcanoJobAdapter() {}

  static List<Workload> adapt(Submission submission) {
    Field spec = submission.object().get("spec");
    List<Task> tasks = Task.allOf(spec);
    Map<String, Long> minimums = new HashMap<>();
    tasks.forEach(task -> minimums.putIfAbsent(task.name(), task.minimum()));
    long ofTasks = Lists.sum(tasks, Task::minimum);
    Field stated = spec.get("minAvailable");
    long minimum = stated.numberOr(0) > 0 ? Count.of(stated, 0).value() : ofTasks;
    Supplies supplies =
        Supplies.NOTHING.withVolumes(
            List.of(submission.name() + "-svc", submission.name() + "-ssh"));
    List<PodSet> sets =
        MergedTree.build(
            tree ->
                Lists.map(
                    tasks,
                    task ->
                        PodSet.of(
                                task.name(),
                                task.entry(),
                                template(task, spec, tree),
                                task.replicas())
                            // Below the sum of the tasks' minimums, Volcano takes any pods.
                            .withLeast(minimum < ofTasks ? 0 : task.minimum())
                            .withOrder(order(task, minimums))
                            .withSupplies(supplies)
                            .unusedIf(task.replicas().value() == 0)));
    OperatorGroups groups =
        OperatorGroups.NONE.with(
            new OperatorGroups.Policy(
                spec.get("queue").orText("default"),
                Field.ABSENT,
                Field.at(LongNode.valueOf(minimum), stated.path()),
                Field.ABSENT,
                true));
    if (Lists.all(
        sets,
        set ->
            submission
                .context()
                .schedulerOf(set.template())
                .orElse(Volcano.SCHEDULER)
                .equals(Volcano.SCHEDULER))) {
      groups =
          groups.with(
              new OperatorGang(
                  OperatorGang.Source.CONTROLLER,
                  "The job's PodGroup",
                  Optional.of(Volcano.SCHEDULER),
                  false,
                  OptionalLong.of(minimum),
                  stated,
                  true));
    }
    return List.of(
        submission
            .workload(sets)
            .naming(
                Plugins.of(spec).makeService()
                    ? Workload.NameUse.SERVICES
                    : Workload.NameUse.OBJECTS)
            .with(groups));
  }

  private static Field template(Task task, Field job, MergedTree tree) {
    Field template = tree.branch(task.entry().get("template"));
    tree.fill(
        template.get("spec"),
        "schedulerName",
        job.get("schedulerName").orText(Volcano.SCHEDULER.usualSchedulerName()));
    tree.fill(template.get("spec"), "priorityClassName", job.get("priorityClassName"));
    return template;
  }

  /**
   * A task is awaited until its minimum is ready or has succeeded, so one of 0 holds nothing back.
   */
  private static Optional<StartOrder> order(Task task, Map<String, Long> minimums) {
    Set<String> named = new LinkedHashSet<>(Lists.map(task.dependencies(), Field::text));
    Set<String> awaited = new LinkedHashSet<>(named);
    awaited.removeIf(name -> minimums.getOrDefault(name, 0L) == 0);
    Field dependsOn = task.entry().get("dependsOn");
    if (awaited.isEmpty()
        || (dependsOn.get("iteration").is("any") && awaited.size() < named.size())) {
      return Optional.empty();
    }
    // The earlier tasks may have ended by then, so they need not fit beside this one.
    return Optional.of(
        StartOrder.after(
            new StartOrder.Trigger(awaited, awaited),
            dependsOn.path(),
            "task %s is created only once %s has started"
                .formatted(
                    task.name(),
                    String.join(
                        dependsOn.get("iteration").is("any") ? " or " : " and ", awaited))));
  }
}
