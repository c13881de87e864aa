package io.podmuster.rules.gang;

import io.podmuster.gang.Gang;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import io.podmuster.workload.KubeflowAdapters;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;
import io.podmuster.workload.trainer.TrainingRuntime;
import java.util.function.Predicate;

final class MinimumBelowNeed extends GangRule {
  MinimumBelowNeed() {
    super(
        "gang.minimum-below-need",
        Severity.WARN,
        "The group starts with fewer pods than a training job that is not elastic needs, so on a busy cluster some hold their GPUs while the rest wait.");
  }

  @Override
  void check(Plan plan, Report report) {
    for (StatedGang gang : plan.gangs()) {
      // A minimum of 1 says plainly that no gang is wanted.
      if (!gang.explicit() || !gang.needsMoreThan(1) || !plan.showsAllPods()) {
        continue;
      }
      long minimum = gang.minimum().orElseThrow();
      long needed = needed(gang.gang(), plan.workload());
      if (minimum < needed) {
        report.add(
            gang.at(),
            "%s starts with %d pods, but the job needs %d to begin. On a busy cluster those %d will hold their resources while the rest wait."
                .formatted(gang.title(), minimum, needed, minimum),
            "Raise the minimum to %d.".formatted(needed));
      }
    }
  }

  private static long needed(Gang gang, Workload workload) {
    if (workload.is(Kinds.PYTORCH_JOB)) {
      Field elastic = workload.spec().get("elasticPolicy");
      return elastic.isAbsent()
          ? gang.firstWave()
          : Math.min(gang.firstWave(), elastic.get("minReplicas").numberOr(0));
    }
    if (workload.is(Kinds.MPI_JOB)) {
      return isElasticMpi(workload)
          ? 0
          : firstWaveOf(gang, set -> set.role().equals(KubeflowAdapters.WORKER));
    }
    boolean fixedWorld =
        TrainingRuntime.of(workload)
            .map(TrainingRuntime::mlPolicy)
            .filter(policy -> policy.isPresent() && policy.get("torch", "elasticPolicy").isAbsent())
            .isPresent();
    return fixedWorld
        ? firstWaveOf(
            gang,
            set ->
                set.role().equals(TrainingRuntime.NODE)
                    || TrainingRuntime.isTrainerJob(set.source()))
        : 0;
  }

  /** An elastic launcher finds its workers with the script that the operator keeps current. */
  private static boolean isElasticMpi(Workload workload) {
    return workload
        .podSet(KubeflowAdapters.LAUNCHER)
        .filter(set -> set.spec().node().toString().contains("discover_hosts"))
        .isPresent();
  }

  private static long firstWaveOf(Gang gang, Predicate<PodSet> needed) {
    return gang.parts().stream()
        .filter(part -> needed.test(part.podSet()))
        .mapToLong(Gang.Part::firstWave)
        .sum();
  }
}
