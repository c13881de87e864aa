package io.podmuster.kinds.trainer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.FieldPath;
import io.podmuster.kinds.core.Jobs;
import io.podmuster.kinds.jobset.JobSetNames;
import io.podmuster.kinds.jobset.JobSets;
import io.podmuster.kube.Defaults;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Integration;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.OperatorFailures;
import io.podmuster.model.RuntimeUse;
import io.podmuster.model.Trait;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.RuleCase;
import io.podmuster.rules.RuleList;
import io.podmuster.schedulers.volcano.VolcanoCases;
import java.util.Set;

/** TrainJob, TrainingRuntime and ClusterTrainingRuntime. */
public final class Trainer {
  private static final String GROUP = "trainer.kubeflow.org";

  public static final Kind TRAIN_JOB = Kind.namespaced(GROUP, "TrainJob", "trainjobs", "v1alpha1");
  public static final Kind TRAINING_RUNTIME =
      Kind.namespaced(GROUP, "TrainingRuntime", "trainingruntimes", "v1alpha1");
  public static final Kind CLUSTER_TRAINING_RUNTIME =
      Kind.clusterScoped(GROUP, "ClusterTrainingRuntime", "clustertrainingruntimes", "v1alpha1");

  private static final FieldTypes TYPES =
      JobSets.TYPES.describing(
          "TrainJob",
          """
      MlPolicy numNodes:int32 mpi.numProcPerNode:int32 mpi.runLauncherAsNode:bool
      MlPolicy flux.numProcPerNode:int32
      Runtime metadata:Meta spec.template:JobSet spec.mlPolicy:MlPolicy spec.podGroupPolicy:object
      Trainer image:string command:[string] args:[string] env:[Env] numNodes:int32
      Trainer numProcPerNode:intOrString resourcesPerNode:Resources resourceClaimsPerNode:[Claim]
      Patch manager:string trainingRuntimeSpec.template:JobSet
      TrainJob metadata:Meta spec.trainer:Trainer spec.runtimePatches:[Patch] spec.suspend:bool
      TrainJob spec.runtimeRef.name:string spec.runtimeRef.kind:string spec.runtimeRef.apiGroup:string
      """);

  public static final Integration INTEGRATION =
      Integration.of(
          new WorkloadKind(TRAIN_JOB, TrainerAdapters::trainJob)
              .with(Trait.KNOWN_TEMPLATES)
              .withFieldTypes(TYPES)
              .withDefaults(Trainer::fillReference)
              .withNameLimits(JobSetNames::limits)
              .withLifecycle(
                  Lifecycle.USUAL.runningWhen(
                      job -> Jobs.areReady(job.get("status", "jobsStatus").items())))
              .withChildren(JobSets.JOB_SET)
              .withKueueHold(WorkloadKind.KueueHold.SUSPENDS)
              .withManager("trainer.kubeflow.org/trainjob-controller")
              .withRuntimeUse(
                  new RuntimeUse(
                      TrainingRuntime::lookUp,
                      Set.of(TRAINING_RUNTIME, CLUSTER_TRAINING_RUNTIME, Kinds.CONFIG_MAP),
                      FieldPath.of("spec", "trainer"),
                      FieldPath.of("spec", "runtimePatches"))),
          runtime(TRAINING_RUNTIME),
          runtime(CLUSTER_TRAINING_RUNTIME),
          new Integration.Consulted(Kinds.CONFIG_MAP, false),
          new ProcessCountMutator(),
          OperatorFailures.of(TRAIN_JOB).failingWith("TrainJobResourcesCreationFailed"),
          new RuleCase(
              "gang.invalid-group",
              (subject, report) ->
                  TrainingRuntime.of(subject.workload())
                      .ifPresent(
                          runtime ->
                              VolcanoCases.checkTiers(
                                  runtime.podGroupPolicy().get("volcano"), report))),
          new TrainerRanks(),
          RuleList.of(new ProcessCount(), new CommandReplacesSshd()),
          RuleList.of(
              new MissingRuntime(),
              new UnknownPatchTarget(),
              new InvalidClaimPerNode(),
              new ClaimsInResources(),
              new IgnoredPerNode(),
              new ClaimsLost(),
              new ClaimsNeedGate(),
              new MissingStepContainer(),
              new UnevenNodes()));

  private Trainer() {}

  private static WorkloadKind runtime(Kind api) {
    return new WorkloadKind(api, TrainerAdapters::runtime)
        .withPurpose(WorkloadKind.Purpose.RUNTIME)
        .with(Trait.KNOWN_TEMPLATES)
        .withFieldTypes(TYPES.describing("Runtime", ""))
        .withDefaults(Trainer::fillRuntime);
  }

  private static void fillReference(ObjectNode trainJob) {
    Defaults.fill(trainJob, "spec.runtimeRef.apiGroup", GROUP);
    Defaults.fill(trainJob, "spec.runtimeRef.kind", CLUSTER_TRAINING_RUNTIME.name());
  }

  private static void fillRuntime(ObjectNode runtime) {
    Defaults.fill(runtime, "spec.mlPolicy.mpi.numProcPerNode", 1);
    Defaults.fill(runtime, "spec.mlPolicy.flux.numProcPerNode", 1);
    Defaults.fill(runtime, "spec.template.spec.replicatedJobs.*.replicas", 1);
  }
}
