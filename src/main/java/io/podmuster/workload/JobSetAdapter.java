package io.podmuster.workload;

import io.podmuster.json.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** JobSet, with one pod set for each replicated job. */
public final class JobSetAdapter {
  private static final String EXCLUSIVE_TOPOLOGY = "alpha.jobset.sigs.k8s.io/exclusive-topology";
  private static final String NODE_SELECTOR_STRATEGY = "alpha.jobset.sigs.k8s.io/node-selector";

  private JobSetAdapter() {}

  static List<Workload> jobSet(Submission submission) {
    return List.of(submission.workload(podSets(submission.object())));
  }

  /** The pod sets of a JobSet, or of the one that a TrainJob will become. */
  public static List<PodSet> podSets(Field jobSet) {
    List<PodSet> sets = new ArrayList<>();
    for (Field job : jobSet.get("spec", "replicatedJobs").items()) {
      sets.add(
          CoreAdapters.jobPods(job.get("name").text(), job, job.get("template", "spec"))
              .withReplicas(Count.of(job.get("replicas"), 1))
              .withOrder(order(jobSet, job, sets)));
    }
    return sets;
  }

  private static Optional<StartOrder> order(Field jobSet, Field job, List<PodSet> earlier) {
    Optional<StartOrder> waiting = waitsForOtherJobs(jobSet, job, earlier);
    Field exclusive = exclusiveTopology(job.get("template")).or(exclusiveTopology(jobSet));
    if (exclusive.isAbsent()) {
      return waiting;
    }
    // JobSet's own webhook refuses the other pods of a Job until its first pod has a node.
    String because =
        "under exclusive topology a Job's other pods are created only once its first has a node";
    return Optional.of(
        waiting
            .map(
                order ->
                    new StartOrder(
                        1, order.after(), order.afterEndOf(), order.at(), order.because()))
            .orElse(StartOrder.limitedTo(1, exclusive.path(), because)));
  }

  private static Field exclusiveTopology(Field object) {
    return object.annotation(NODE_SELECTOR_STRATEGY).isPresent()
        ? Field.ABSENT
        : object.annotation(EXCLUSIVE_TOPOLOGY);
  }

  private static Optional<StartOrder> waitsForOtherJobs(
      Field jobSet, Field job, List<PodSet> earlier) {
    String name = job.get("name").text();
    Field dependsOn = job.get("dependsOn");
    Set<String> after = new LinkedHashSet<>();
    Set<String> afterEndOf = new HashSet<>();
    for (Field dependency : dependsOn.items()) {
      after.add(dependency.get("name").text());
      if (dependency.get("status").is("Complete")) {
        afterEndOf.add(dependency.get("name").text());
      }
    }
    if (!after.isEmpty()) {
      return Optional.of(
          new StartOrder(
              Long.MAX_VALUE,
              after,
              afterEndOf,
              dependsOn.path(),
              "job " + name + " is created only after " + String.join(" and ", after)));
    }
    Field startup = jobSet.get("spec", "startupPolicy", "startupPolicyOrder");
    if (startup.is("InOrder") && !earlier.isEmpty()) {
      String previous = earlier.get(earlier.size() - 1).role();
      return Optional.of(
          StartOrder.after(
              Set.of(previous),
              startup.path(),
              "under InOrder job " + name + " is created only once " + previous + " is ready"));
    }
    return Optional.empty();
  }
}
