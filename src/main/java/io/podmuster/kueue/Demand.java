package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * What Kueue admits as one Workload: a whole job, one replica of a LeaderWorkerSet, one pod of a
 * Deployment, or as much of a pod group as can be seen.
 *
 * @param queue the label that names the LocalQueue
 * @param noun what to call it at the start of a sentence
 */
public record Demand(Field queue, String noun, List<Part> parts) {
  public Demand {
    parts = List.copyOf(parts);
  }

  /**
   * One of Kueue's pod sets.
   *
   * @param own false for other members of a pod group, of which a cache keeps only the requests
   */
  public record Part(String role, Field template, long count, boolean own) {
    Part(String role, Field template, long count) {
      this(role, template, count, true);
    }
  }

  /** The label that Kueue will read; absent if the workload names no queue. */
  public static Field queueOf(Workload workload) {
    Field label = workload.queue();
    // Where Kueue queues pods one by one, a label on them does as well.
    return label.isAbsent() && isQueuedByPod(workload)
        ? workload.spec().get("template").label(KueueKeys.QUEUE_NAME).or(label)
        : label;
  }

  /**
   * @param podGroup the group of a plain pod, if it is in one
   */
  public static Demand of(Workload workload, Optional<PlainGroup> podGroup) {
    Field queue = queueOf(workload);
    if (workload.is(Kinds.POD) && !workload.isQueuedByWrapper()) {
      return podGroup
          .map(group -> new Demand(queue, "Pod group " + group.name(), group.parts()))
          .orElseGet(() -> new Demand(queue, "The pod", parts(workload, PodSet::total)));
    }
    if (isQueuedByPod(workload)) {
      return new Demand(queue, "Each pod", parts(workload, set -> Math.min(1, set.total())));
    }
    if (isQueuedByReplica(workload)) {
      return new Demand(queue, "Each replica", replica(workload));
    }

    long least = leastParallelism(workload);
    return least > 0
        ? new Demand(
            queue,
            "Even at its least parallelism the Job",
            parts(workload, set -> Math.min(least, set.total())))
        : new Demand(queue, "The " + workload.kind(), parts(workload, PodSet::queued));
  }

  public static boolean isQueuedByPod(Workload workload) {
    return workload.runner().kueueHold() == WorkloadKind.KueueHold.GATES_PODS_SINGLY
        && !workload.isQueuedByWrapper();
  }

  public static boolean isQueuedByReplica(Workload workload) {
    return workload.runner().kueueHold().gatesPods()
        && !workload.isQueuedByWrapper()
        && workload.runner().replicas() == WorkloadKind.Replicas.OF_ALL_ROLES;
  }

  private static List<Part> replica(Workload workload) {
    List<Part> parts =
        parts(workload, set -> set.replicas().value() == 0 ? 0 : set.count().value());
    // Roles that share their template are one pod set to Kueue.
    if (parts.isEmpty() || workload.templates().size() > 1) {
      return parts;
    }
    return List.of(
        new Part(Roles.MAIN, parts.get(0).template(), parts.stream().mapToLong(Part::count).sum()));
  }

  private static List<Part> parts(Workload workload, ToLongFunction<PodSet> count) {
    return Lists.filter(
        Lists.map(
            Lists.filter(workload.podSets(), set -> set.use() != PodSet.Use.FRAGMENT),
            set -> new Part(set.role(), set.template(), count.applyAsLong(set))),
        part -> part.count() > 0);
  }

  /** The pods to which Kueue may shrink a Job; 0 if it may not. */
  public static long leastParallelism(Workload workload) {
    return workload.hasShape(Kinds.JOB) && !queueOf(workload).text().isEmpty()
        ? workload.body().annotation(KueueKeys.JOB_MIN_PARALLELISM).numberInText().orElse(0)
        : 0;
  }
}
