package io.podmuster.workload.trainer;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.workload.JobSetAdapter;
import io.podmuster.workload.Submission;
import io.podmuster.workload.Workload;
import java.util.List;

/** Kubeflow Trainer's kinds, each as the JobSet that it leads to. */
public final class TrainerAdapters {
  private TrainerAdapters() {}

  /** A TrainJob holds no template, so it has no pod sets while its runtime is unknown. */
  public static List<Workload> trainJob(Submission submission) {
    Field trainJob = submission.object();
    return List.of(
        TrainingRuntime.find(trainJob, submission.namespace(), submission.cluster())
            .map(runtime -> merged(submission, runtime, trainJob))
            .orElseGet(() -> withoutPods(submission)));
  }

  public static List<Workload> runtime(Submission submission) {
    TrainingRuntime runtime = new TrainingRuntime(submission.object(), true);
    return List.of(merged(submission, runtime, Field.ABSENT));
  }

  private static Workload merged(Submission submission, TrainingRuntime runtime, Field trainJob) {
    TrainerRelease release = TrainerRelease.of(submission.settings());
    try {
      Field jobSet = new JobSetBuilder(runtime, trainJob, release).build();
      return submission.workload(Kinds.JOB_SET, jobSet, JobSetAdapter.podSets(jobSet));
    } catch (MergedTree.TooLargeException e) {
      return withoutPods(submission);
    }
  }

  private static Workload withoutPods(Submission submission) {
    Field unknown = Field.at(Json.object(), FieldPath.of("spec", "runtimeRef"));
    return submission.workload(Kinds.JOB_SET, unknown, List.of());
  }
}
