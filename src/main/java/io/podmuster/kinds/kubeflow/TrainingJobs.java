package io.podmuster.kinds.kubeflow;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Names;
import io.podmuster.kube.Ordinals;
import io.podmuster.model.Adapter;
import io.podmuster.model.Count;
import io.podmuster.model.Integration;
import io.podmuster.model.Membership;
import io.podmuster.model.NameLimit;
import io.podmuster.model.OperatorFailures;
import io.podmuster.model.PodSet;
import io.podmuster.model.Position;
import io.podmuster.model.Roles;
import io.podmuster.model.Submission;
import io.podmuster.model.Supplies;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.RuleList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The training operator's TFJob, XGBoostJob, JAXJob, PaddleJob and MPIJob. It follows 1.9. */
public final class TrainingJobs {
  private static final Supplies OF_MPI_WORKER =
      KubeflowAdapters.OF_TRAINING.withVolumes(List.of("mpi-job-config"));
  private static final Supplies OF_MPI_LAUNCHER =
      OF_MPI_WORKER.withVolumes(List.of("mpi-job-kubectl"));

  public static final Integration INTEGRATION =
      Integration.of(
          withServices(Framework.TENSORFLOW),
          withServices(Framework.XGBOOST),
          withServices(Framework.JAX).withScale("/spec/jaxReplicaSpecs/Worker/replicas"),
          withServices(Framework.PADDLE).withScale("/spec/paddleReplicaSpecs/Worker/replicas"),
          kind(Framework.MPI, TrainingJobs::mpiJob)
              .withNameLimits(
                  job ->
                      List.of(
                          NameLimit.of(
                              Names.MAX_LABEL, "the operator writes it into a label of the pods")))
              .withPods(TrainingJobs::identifyMpi),
          OperatorFailures.of(Lists.map(Framework.ALL, Framework::kind).toArray(Kind[]::new))
              .rejectingWith("\\w*FailedValidation")
              .failingWith("FailedCreate\\w+"),
          new TrainingRanks(),
          new LauncherAccount(),
          RuleList.of(new InvalidTrainingRoles()));

  private TrainingJobs() {}

  private static WorkloadKind kind(Framework framework, Adapter adapter) {
    return Kubeflow.job(framework.kind(), adapter)
        .with(Trait.ONCE_UNKNOWN)
        .withFieldTypes(framework.fieldTypes())
        .withManager("kubeflow.org/training-operator");
  }

  /** Each pod of these kinds has a Service of its name. */
  private static WorkloadKind withServices(Framework framework) {
    return kind(framework, submission -> adapt(framework, submission))
        .withPods(
            (kind, pod) ->
                kind.controllerOf(pod)
                    .map(job -> member(kind, job, Kubeflow.roleOf(pod), Kubeflow.positionOf(pod))));
  }

  private static List<Workload> adapt(Framework framework, Submission submission) {
    Map<String, PodSet> byRole = new TreeMap<>();
    framework
        .specsOf(submission.object())
        .entries()
        .forEach(
            (key, spec) -> {
              String role = key.toLowerCase(Locale.ROOT);
              if (spec.isPresent()) {
                byRole.putIfAbsent(role, podSet(role, spec));
              }
            });
    List<PodSet> sets = new ArrayList<>(byRole.values());
    sets.sort(Comparator.comparing(set -> !Roles.leads(set.role())));
    boolean grows = submission.object().get("spec", "enableDynamicWorker").isTrue();
    // Only JAX and XGBoost are sure to wait for every pod.
    boolean needsAll = framework.equals(Framework.JAX) || framework.equals(Framework.XGBOOST);
    return List.of(
        submission
            .workload(sets)
            .naming(Workload.NameUse.SERVICES)
            .with(SchedulingPolicy.ofTrainingJob(submission))
            .with(grows ? Workload.Elasticity.MAY_GROW : Workload.Elasticity.FIXED)
            .withNeededToBegin(gang -> needsAll ? gang.firstWave() : 0));
  }

  private static PodSet podSet(String role, Field spec) {
    Count count = Count.of(spec.get("replicas"), 1);
    return PodSet.of(role, spec, spec.get("template"), count)
        .withSupplies(KubeflowAdapters.OF_TRAINING)
        .asLauncher(count.value() == 1 && Roles.launches(role))
        .unusedIf(count.value() == 0);
  }

  /** The launcher is made with the workers, and waits for them in an init container. */
  private static List<Workload> mpiJob(Submission submission) {
    Field specs = Framework.MPI.specsOf(submission.object());
    List<PodSet> sets = new ArrayList<>();
    KubeflowAdapters.podSet(specs, Roles.LAUNCHER, 1)
        .ifPresent(
            launcher ->
                sets.add(launcher.withSupplies(OF_MPI_LAUNCHER).asLauncher(launcher.total() == 1)));
    KubeflowAdapters.podSet(specs, Roles.WORKER, 0)
        .ifPresent(
            workers ->
                sets.add(workers.withSupplies(OF_MPI_WORKER).unusedIf(workers.total() == 0)));
    return List.of(
        submission
            .workload(sets)
            .with(SchedulingPolicy.ofTrainingJob(submission))
            .withNeededToBegin(
                gang ->
                    Lists.any(sets, KubeflowAdapters::isElasticLauncher)
                        ? 0
                        : gang.firstWaveOf(set -> set.role().equals(Roles.WORKER))));
  }

  /** The pods' names tell role and index, also under releases that label them otherwise. */
  private static Optional<Membership> identifyMpi(WorkloadKind kind, Field pod) {
    String name = Meta.name(pod);
    return kind.controllerOf(pod)
        .filter(job -> job.get("apiVersion").is(kind.api().apiVersion()))
        .map(
            job ->
                name.endsWith("-launcher")
                    ? member(kind, job, Roles.LAUNCHER, Position.FIRST)
                    : member(kind, job, Roles.WORKER, Position.inRole(Ordinals.of(name))));
  }

  /**
   * The incarnation is a declared kind's, so that groups keep their names when a declaration is
   * dropped.
   */
  private static Membership member(WorkloadKind kind, Field job, String role, Position position) {
    return Membership.ownedBy(kind, job, role, position)
        .withIncarnation(job.get("uid").text() + "/");
  }
}
