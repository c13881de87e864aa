package io.podmuster.gate;

import io.podmuster.gang.Gang;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Ordinals;
import io.podmuster.workload.PodSet;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Counts the pods that a batch workload will still run at the same time. kube-scheduler does not
 * count finished pods, so a Job's last wave, or the job that follows an initializer, would
 * otherwise wait for companions that never come.
 */
final class Completions {
  private static final Set<Kind> BATCH =
      Set.of(Kinds.JOB, Kinds.JOB_SET, Kinds.MPI_JOB, Kinds.PYTORCH_JOB);

  private Completions() {}

  static boolean haveBegun(Roster roster, Anchor anchor) {
    Lineage lineage = anchor.lineage();
    return BATCH.contains(anchor.seat().membership().shape())
        && (roster.hasSucceededPods()
            || settled(lineage.nearest(), 0) > 0
            || succeededJobs(lineage.runner()) > 0);
  }

  /** The gang with, as its first wave, the pods that have started and not finished. */
  static Gang left(Gang gang, Census census, Anchor anchor) {
    List<Gang.Part> parts = new ArrayList<>();
    for (Gang.Part part : gang.parts()) {
      PodSet set = part.podSet();
      boolean started = part.firstWave() > 0 || census.sample(set.role()).isPresent();
      long left = started ? Math.max(0, part.pods() - gone(set, census, anchor)) : 0;
      parts.add(new Gang.Part(set, part.pods(), left));
    }
    return new Gang(gang.role(), parts);
  }

  /** Finished pods may have been deleted, and a status may lag, so the larger count holds. */
  private static long gone(PodSet set, Census census, Anchor anchor) {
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
      return cohort.succeeded();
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
