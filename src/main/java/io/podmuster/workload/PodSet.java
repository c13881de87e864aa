package io.podmuster.workload;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import java.util.Optional;

/**
 * Pods that come from one template.
 *
 * @param role as in the {@code podmuster.io/role} label: leader, worker, a replicated job's name
 * @param source the entry that declares the set, such as a replicated job or a Ray worker group
 * @param template an object with {@code metadata} and {@code spec}; two sets may share one
 * @param count the pods of one replica that exist at the same time
 * @param replicas how many replicas there are: LWS groups, or Jobs of a replicated job; else 1
 * @param order what holds these pods back, if anything
 * @param job the JobSpec that runs the pods; absent if there is none
 * @param member false for a helper that is never part of a gang, such as a RayJob's submitter
 */
public record PodSet(
    String role,
    Field source,
    Field template,
    Count count,
    Count replicas,
    Optional<StartOrder> order,
    Field job,
    boolean member) {

  /** What the adapter and the rules do for a set besides reading it. */
  private static final int STEPS_PER_SET = 150;

  /** One replica of pods that are all made at once. */
  public static PodSet of(String role, Field source, Field template, Count count) {
    Work.spend(STEPS_PER_SET);
    return new PodSet(
        role,
        source,
        template,
        count,
        new Count(1, count.at()),
        Optional.empty(),
        Field.ABSENT,
        true);
  }

  public PodSet withReplicas(Count newReplicas) {
    return new PodSet(role, source, template, count, newReplicas, order, job, member);
  }

  public PodSet withOrder(Optional<StartOrder> newOrder) {
    return new PodSet(role, source, template, count, replicas, newOrder, job, member);
  }

  public PodSet withTemplate(Field newTemplate) {
    return new PodSet(role, source, newTemplate, count, replicas, order, job, member);
  }

  public PodSet withCount(Count newCount) {
    return new PodSet(role, source, template, newCount, replicas, order, job, member);
  }

  public PodSet runBy(Field jobSpec) {
    return new PodSet(role, source, template, count, replicas, order, jobSpec, member);
  }

  public PodSet asHelper() {
    return new PodSet(role, source, template, count, replicas, order, job, false);
  }

  public Field spec() {
    return template.get("spec");
  }

  /** The pods of all replicas. */
  public long total() {
    return Math.min(count.value() * replicas.value(), Integer.MAX_VALUE);
  }
}
