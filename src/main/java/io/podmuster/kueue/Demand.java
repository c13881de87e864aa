package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.workload.CoreAdapters;
import io.podmuster.workload.Count;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;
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
    // Kueue queues a Deployment's pods one by one, so a label on them does as well.
    return label.isAbsent() && workload.is(Kinds.DEPLOYMENT)
        ? workload.spec().get("template").label(KueueKeys.QUEUE_NAME).or(label)
        : label;
  }

  /**
   * @param podGroup the group of a plain pod, if it is in one
   */
  public static Demand of(Workload workload, Optional<PlainGroup> podGroup) {
    Field queue = queueOf(workload);
    if (workload.is(Kinds.POD)) {
      return podGroup
          .map(group -> new Demand(queue, "Pod group " + group.name(), group.parts()))
          .orElseGet(() -> new Demand(queue, "The pod", parts(workload, PodSet::total)));
    }
    if (workload.is(Kinds.DEPLOYMENT)) {
      return new Demand(queue, "Each pod", parts(workload, set -> Math.min(1, set.total())));
    }
    if (workload.hasShape(Kinds.LEADER_WORKER_SET)) {
      return new Demand(queue, "Each replica", replica(workload));
    }
    if (workload.hasShape(Kinds.RAY_CLUSTER)) {
      return new Demand(queue, "The " + workload.kind(), parts(workload, Demand::rayCount));
    }
    long least =
        workload.hasShape(Kinds.JOB)
            ? workload.body().annotation(KueueKeys.JOB_MIN_PARALLELISM).numberInText().orElse(0)
            : 0;
    return least > 0
        ? new Demand(
            queue,
            "Even at its least parallelism the Job",
            parts(workload, set -> Math.min(least, set.total())))
        : new Demand(queue, "The " + workload.kind(), parts(workload, PodSet::total));
  }

  private static List<Part> replica(Workload workload) {
    List<Part> parts =
        parts(workload, set -> set.replicas().value() == 0 ? 0 : set.count().value());
    if (parts.isEmpty()
        || workload.spec().get("leaderWorkerTemplate", "leaderTemplate").isPresent()) {
      return parts;
    }
    return List.of(
        new Part(
            CoreAdapters.MAIN,
            parts.get(0).template(),
            parts.stream().mapToLong(Part::count).sum()));
  }

  /** Kueue reads a worker group's {@code replicas} as written, even below {@code minReplicas}. */
  private static long rayCount(PodSet set) {
    Field group = set.source();
    return group.get("groupName").isAbsent()
        ? set.total()
        : Math.min(
            set.total(),
            Count.of(group.get("replicas"), 0).value()
                * Math.max(1, Count.of(group.get("numOfHosts"), 1).value()));
  }

  private static List<Part> parts(Workload workload, ToLongFunction<PodSet> count) {
    return Lists.filter(
        Lists.map(
            workload.podSets(),
            set -> new Part(set.role(), set.template(), count.applyAsLong(set))),
        part -> part.count() > 0);
  }
}
