package io.podmuster.workload.trainer;

import io.podmuster.json.Field;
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
            .orElseGet(() -> submission.workload(Kinds.JOB_SET, unknown(trainJob), List.of())));
  }

  public static List<Workload> runtime(Submission submission) {
    TrainingRuntime runtime = new TrainingRuntime(submission.object(), true);
    return List.of(merged(submission, runtime, Field.ABSENT));
  }

  private static Workload merged(Submission submission, TrainingRuntime runtime, Field trainJob) {
    TrainerRelease release = TrainerRelease.of(submission.settings());
    Field jobSet = new JobSetBuilder(runtime, trainJob, release).build();
    return submission.workload(Kinds.JOB_SET, jobSet, JobSetAdapter.podSets(jobSet));
  }

  private static Field unknown(Field trainJob) {
    return Field.at(Json.object(), trainJob.get("spec", "runtimeRef").path());
  }
}
