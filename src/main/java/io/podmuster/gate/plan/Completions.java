package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Ordinals;
import io.podmuster.model.PodSet;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import java.util.OptionalLong;

/**
 * Counts the pods of a batch workload that have finished and will not be replaced. A Job's last
 * pods, or the job that follows an initializer, would otherwise wait for them.
 */
final class Completions {

  private Completions() {}

  static boolean haveBegun(Roster roster, ReferencePod reference, Workload workload) {
    return reference.grouping().membership().kind().has(Trait.RUNS_TO_COMPLETION)
        && (roster.hasFinishedPods()
            || settled(reference.owners().nearest(), 0) > 0
            || Lists.any(workload.podSets(), set -> set.succeededReplicas() > 0));
  }

  /** Finished pods may have been deleted, and a status may lag, so the larger count holds. */
  static long gone(PodSet set, VerifiedMembers verified, ReferencePod reference) {
    long each = set.count().value();
    long byPods =
        verified
            .all(set.role())
            .mapToLong(siblings -> gone(each, siblings, verified.owners(siblings).nearest()))
            .sum();
    long wholeJobs = reference.grouping().isPerReplica() ? 0 : set.succeededReplicas();
    return Math.max(byPods, wholeJobs * each);
  }

  private static long gone(long atOnce, SiblingPods siblings, Field owner) {
    if (!Kinds.JOB.describes(owner)) {
      // The pod keeps its name, so it has a successor only once it is deleted.
      return siblings.finishedAndKept();
    }
    long outstanding =
        owner.get("spec", "completions").numberOr(atOnce) - settled(owner, siblings.succeeded());
    return atOnce - Math.max(0, Math.min(atOnce, outstanding));
  }

  /** The completions of a Job that need no further pod. */
  private static long settled(Field job, long succeededPods) {
    Field status = job.get("status");
    long succeeded =
        status.get("succeeded").numberOr(0)
            + status.get("uncountedTerminatedPods", "succeeded").node().size();
    return Math.max(succeeded, succeededPods) + countIndexes(status.get("failedIndexes").text());
  }

  /** Counts a list such as {@code 1,3-5}. */
  private static long countIndexes(String list) {
    long count = 0;
    for (String range : list.split(",", -1)) {
      int dash = range.indexOf('-');
      OptionalLong first = Ordinals.parse(dash < 0 ? range : range.substring(0, dash));
      OptionalLong last = Ordinals.parse(range.substring(dash + 1));
      count += first.isPresent() && last.isPresent() ? last.getAsLong() - first.getAsLong() + 1 : 0;
    }
    return count;
  }
}
