package io.podmuster.gate;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Ordinals;
import io.podmuster.workload.PodSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Counts the pods of a batch workload that have finished and will not be replaced. A Job's last
 * pods, or the job that follows an initializer, would otherwise wait for them.
 */
final class Completions {
  private static final Set<Kind> BATCH =
      Set.of(Kinds.JOB, Kinds.JOB_SET, Kinds.MPI_JOB, Kinds.PYTORCH_JOB, Kinds.MINI_CLUSTER);

  private Completions() {}

  static boolean haveBegun(Roster roster, Anchor anchor) {
    Lineage lineage = anchor.lineage();
    return BATCH.contains(anchor.seat().membership().shape())
        && (roster.hasFinishedPods()
            || settled(lineage.nearest(), 0) > 0
            || succeededJobs(lineage.runner()) > 0);
  }

  /** Finished pods may have been deleted, and a status may lag, so the larger count holds. */
  static long gone(PodSet set, Census census, Anchor anchor) {
    long each = set.count().value();
    long byPods =
        census
            .all(set.role())
            .mapToLong(cohort -> gone(each, cohort, census.lineage(cohort).nearest()))
            .sum();
    long wholeJobs =
        jobsOf(anchor.lineage().runner())
            .filter(jobs -> !anchor.seat().isPerReplica() && jobs.get("name").is(set.role()))
            .mapToLong(jobs -> jobs.get("succeeded").numberOr(0))
            .sum();
    return Math.max(byPods, wholeJobs * each);
  }

  private static long gone(long atOnce, Cohort cohort, Field owner) {
    if (!Kinds.JOB.describes(owner)) {
      // The pod keeps its name, so it has a successor only once it is deleted.
      return cohort.finished();
    }
    long outstanding =
        owner.get("spec", "completions").numberOr(atOnce) - settled(owner, cohort.succeeded());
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

  static long succeededJobs(Field jobSet) {
    return jobsOf(jobSet).mapToLong(jobs -> jobs.get("succeeded").numberOr(0)).sum();
  }

  private static Stream<Field> jobsOf(Field jobSet) {
    return jobSet.get("status", "replicatedJobsStatus").items().stream();
  }
}
