package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.List;

final class InvalidJob extends Rule {
  private static final int MOST_INDEXED_AT_ONCE = 100_000;
  private static final String REFUSED = ", so Kubernetes will refuse the Job.";
  private static final List<String> COUNTS =
      List.of(
          "parallelism",
          "completions",
          "backoffLimit",
          "backoffLimitPerIndex",
          "ttlSecondsAfterFinished");

  InvalidJob() {
    super(
        "template.invalid-job",
        Severity.DENY,
        "A Job's spec is one that Kubernetes refuses, such as an Indexed Job with parallelism but no completions. A JobSet's Jobs are Indexed by default.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();

    for (PodSet set : workload.podSets()) {
      Field job = set.job();
      if (job.isPresent()) {
        checkCounts(job, report);
        checkMode(job, set.completionMode(), report);
      }
    }
  }

  private static void checkCounts(Field job, Report report) {
    for (String member : Values.setAmong(job, COUNTS)) {
      if (Values.isOutside(job.get(member), 0, Integer.MAX_VALUE)) {
        report.add(
            job.get(member), "The Job's " + member + " is negative" + REFUSED, "Use 0 or more.");
      }
    }
  }

  private static void checkMode(Field job, String mode, Report report) {
    switch (mode) {
      case "Indexed" -> checkIndexed(job, report);
      case "NonIndexed" -> {
        for (String member :
            Values.setAmong(job, List.of("backoffLimitPerIndex", "successPolicy"))) {
          report.add(
              job.get(member),
              "The Job has a " + member + " but is not Indexed" + REFUSED,
              "Set completionMode: Indexed, or remove " + member + ".");
        }
      }
      default ->
          report.add(
              job.get("completionMode"),
              "\"" + mode + "\" is no completion mode" + REFUSED,
              "Use Indexed or NonIndexed.");
    }
  }

  private static void checkIndexed(Field job, Report report) {
    Field parallelism = job.get("parallelism");
    // With neither of the two, the API server sets both to 1.
    if (parallelism.isPresent() && job.get("completions").isAbsent()) {
      report.add(
          job.get("completions"),
          "The Job is Indexed and sets parallelism, but not completions" + REFUSED,
          "Set completions to " + parallelism.numberOr(1) + ", or completionMode to NonIndexed.");
    }
    if (Values.isOutside(parallelism, Integer.MIN_VALUE, MOST_INDEXED_AT_ONCE)) {
      report.add(
          parallelism,
          "The Job is Indexed and runs " + parallelism.node() + " pods at once" + REFUSED,
          "Use at most 100000.");
    }
  }
}
