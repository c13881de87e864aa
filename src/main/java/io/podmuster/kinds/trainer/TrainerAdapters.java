package io.podmuster.kinds.trainer;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Json;
import io.podmuster.json.MergedTree;
import io.podmuster.kinds.jobset.JobSetAdapter;
import io.podmuster.kinds.jobset.JobSets;
import io.podmuster.kube.Lists;
import io.podmuster.model.GroupRequest;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.OperatorGroups;
import io.podmuster.model.PodSet;
import io.podmuster.model.Submission;
import io.podmuster.model.Workload;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.schedulers.kubernetes.Native;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.schedulers.volcano.VolcanoQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Kubeflow Trainer's kinds, each as the JobSet that it leads to. */
final class TrainerAdapters {
  private TrainerAdapters() {}

  /** A TrainJob holds no template, so it has no pod sets while its runtime is unknown. */
  static List<Workload> trainJob(Submission submission) {
    Field trainJob = submission.object();
    return List.of(
        TrainingRuntime.find(trainJob, submission.namespace(), submission.context().cluster())
            .map(runtime -> merged(submission, runtime, trainJob))
            .orElseGet(() -> withoutPods(submission))
            .naming(Workload.NameUse.SERVICES));
  }

  static List<Workload> runtime(Submission submission) {
    return List.of(
        merged(submission, new TrainingRuntime(submission.object(), true), Field.ABSENT));
  }

  private static Workload merged(Submission submission, TrainingRuntime runtime, Field trainJob) {
    Field jobSet;
    try {
      jobSet =
          new JobSetBuilder(runtime, trainJob, TrainerRelease.of(submission.settings())).build();
    } catch (MergedTree.TooLargeException e) {
      return withoutPods(submission);
    }
    List<PodSet> sets =
        Lists.map(
            JobSetAdapter.podSets(jobSet, volumes(runtime, submission.name())),
            set -> {
              // Which jobs get the TrainJob's image differs by release, so a runtime may leave it
              // out for either.
              boolean getsImage =
                  trainJob.isAbsent() ? trains(set) : TrainingRuntime.isTrainerJob(set.source());
              return getsImage
                  ? set.withSupplies(
                      set.supplies()
                          .withImageOverridden(
                              container -> container.get("name").is(TrainingRuntime.NODE)))
                  : set;
            });
    Field policy = runtime.mlPolicy();
    boolean fixedWorld = policy.isPresent() && policy.get("torch", "elasticPolicy").isAbsent();
    Field queue = trainJob.isPresent() ? VolcanoQueue.annotationOn(jobSet) : Field.ABSENT;
    return submission
        .workload(JobSets.JOB_SET, jobSet, sets)
        .withDomains(JobSetAdapter.domains(jobSet))
        .with(new Workload.UsedRuntime(runtime.object(), runtime.certain()))
        .withNeededToBegin(gang -> fixedWorld ? gang.firstWaveOf(TrainerAdapters::trains) : 0)
        .with(groups(jobSet, runtime).with(OperatorGroups.Policy.ofQueue(queue, true)));
  }

  private static boolean trains(PodSet set) {
    return set.role().equals(TrainingRuntime.NODE) || TrainingRuntime.isTrainerJob(set.source());
  }

  private static OperatorGroups groups(Field jobSet, TrainingRuntime runtime) {
    Field policy = runtime.podGroupPolicy();
    Field volcano = policy.get("volcano");
    Field coscheduling = policy.get("coscheduling");
    OperatorGroups groups =
        JobSetAdapter.groups(jobSet)
            .askedBy(
                GroupRequest.of(
                    GroupRequest.Type.CONTROLLER,
                    runtime.object().get("spec", "scheduling"),
                    Native.SCHEDULER))
            .askedBy(GroupRequest.of(GroupRequest.Type.CONTROLLER, volcano, Volcano.SCHEDULER))
            .askedBy(
                GroupRequest.of(
                    GroupRequest.Type.CONTROLLER, coscheduling, Coscheduling.SCHEDULER));
    return volcano.or(coscheduling).isAbsent()
        ? groups
        : groups.with(
            new OperatorGang(
                OperatorGang.Source.CONTROLLER,
                "Trainer's PodGroup",
                Optional.of(volcano.isPresent() ? Volcano.SCHEDULER : Coscheduling.SCHEDULER),
                false,
                OptionalLong.empty(),
                policy,
                false));
  }

  /** The volumes that Trainer adds, or may add. */
  private static List<String> volumes(TrainingRuntime runtime, String trainJob) {
    List<String> names = new ArrayList<>(List.of("kubeflow-trainer-token"));
    if (runtime.mlPolicy().get("mpi").isPresent()) {
      names.addAll(List.of("mpi-ssh-auth", "mpi-hostfile"));
    }
    if (runtime.mlPolicy().get("flux").isPresent()) {
      names.addAll(
          List.of(
              "flux-install",
              "flux-curve",
              "shared-memory",
              "spack-install",
              trainJob + "-flux-entrypoint"));
    }
    return names;
  }

  private static Workload withoutPods(Submission submission) {
    return submission.workload(
        JobSets.JOB_SET, Field.at(Json.object(), FieldPath.of("spec", "runtimeRef")), List.of());
  }
}
