package io.podmuster.kinds.kubeflow;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Ordinals;
import io.podmuster.model.Adapter;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Integration;
import io.podmuster.model.Level;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.Membership;
import io.podmuster.model.NameLimit;
import io.podmuster.model.Offloading;
import io.podmuster.model.OperatorFailures;
import io.podmuster.model.PodSet;
import io.podmuster.model.Position;
import io.podmuster.model.Roles;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Report;
import io.podmuster.rules.RuleCase;
import io.podmuster.rules.RuleList;
import io.podmuster.rules.Subject;
import io.podmuster.rules.offload.OffloadedPods;
import java.util.Locale;
import java.util.Optional;

/** The MPI operator's MPIJob, and the training operator's PyTorchJob. */
public final class Kubeflow {
  public static final Kind MPI_JOB =
      Kind.namespaced("kubeflow.org", "MPIJob", "mpijobs", "v2beta1");
  public static final Kind PYTORCH_JOB =
      Kind.namespaced("kubeflow.org", "PyTorchJob", "pytorchjobs", "v1");

  static final String LABELS = "training.kubeflow.org/";

  static final FieldTypes TYPES =
      FieldTypes.ANY.describing(
          "MPIJob",
          """
      Replica replicas:int32 template:Pod
      Run suspend:bool schedulingPolicy.minAvailable:int32 schedulingPolicy.queue:string
      MPIJob metadata:Meta spec.runPolicy:Run spec.launcherCreationPolicy:string
      MPIJob spec.mpiReplicaSpecs.Launcher:Replica spec.mpiReplicaSpecs.Worker:Replica
      PyTorchJob metadata:Meta spec.runPolicy:Run
      PyTorchJob spec.pytorchReplicaSpecs.Master:Replica spec.pytorchReplicaSpecs.Worker:Replica
      """);

  public static final Integration INTEGRATION =
      Integration.of(
          kind(MPI_JOB, KubeflowAdapters::mpiJob)
              .withChildren(Kinds.JOB)
              .withPods(Kubeflow::identifyMpi)
              .withManager("kubeflow.org/mpi-operator")
              .withOffloading(Offloading.MPI),
          kind(PYTORCH_JOB, KubeflowAdapters::pyTorchJob)
              .withScale("/spec/pytorchReplicaSpecs/Worker/replicas")
              .withPods(Kubeflow::identifyPyTorch)
              .withManager("kubeflow.org/training-operator")
              .withOffloading(new Offloading(Roles.MASTER, Optional.empty(), false)),
          OperatorFailures.of(MPI_JOB)
              .rejectingWith("ValidationError")
              .failingWith("ErrResourceExists")
              .failingWithMessage("(launcher|worker) pod created failed: .*"),
          OperatorFailures.of(PYTORCH_JOB)
              .rejectingWith("\\w*FailedValidation")
              .failingWith("FailedCreate\\w+"),
          new RuleCase("offload.never-complete", Kubeflow::checkOffloaded),
          new MpiRanks(),
          new PyTorchRanks(),
          RuleList.of(
              new InvalidRoles(), new InvalidValue(), new MpiNameClash(), new ElasticBounds()));

  private Kubeflow() {}

  private static WorkloadKind kind(Kind api, Adapter adapter) {
    return job(api, adapter)
        .with(Trait.ORIGINAL_GROUP_NAMES)
        .withFieldTypes(TYPES.describing(api.name(), ""));
  }

  /** What the jobs of both operators have in common. */
  static WorkloadKind job(Kind api, Adapter adapter) {
    return new WorkloadKind(api, adapter)
        .with(Trait.KNOWN_TEMPLATES, Trait.RUNS_TO_COMPLETION, Trait.NAMES_PLUGIN_GROUP)
        .withNameLabels(LABELS + "job-name")
        .withDefaultLevel(Level.WORKLOAD)
        .withNameLimits(
            job ->
                Lists.map(
                    Lists.filter(job.podSets(), set -> set.count().value() > 0),
                    Kubeflow::nameLimit))
        .withLifecycle(
            Lifecycle.USUAL.alsoSuspendedBy(job -> job.get("spec", "runPolicy", "suspend")))
        .withKueueHold(WorkloadKind.KueueHold.SUSPENDS);
  }

  private static NameLimit nameLimit(PodSet set) {
    return NameLimit.ofHost(
        set.role().equals(Roles.LAUNCHER)
            ? "-launcher"
            : "-" + set.role() + "-" + set.count().lastIndex());
  }

  /**
   * The launcher belongs to a Job of its own, so the members share no owner, only the job's name.
   */
  private static Optional<Membership> identifyMpi(WorkloadKind kind, Field pod) {
    Field owner = Meta.controller(pod);
    // The training operator has an MPIJob too, in v1, which is another kind.
    boolean owned =
        MPI_JOB.describes(owner) && !owner.get("apiVersion").is(MPI_JOB.apiVersion("v1"));
    if (!owned && !pod.label(LABELS + "operator-name").is("mpi-operator")) {
      return Optional.empty();
    }
    String name = pod.label(LABELS + "job-name").textOr(owner.get("name").text());
    // The name counts workers from 0 even where runLauncherAsWorker shifts the index label.
    return Optional.of(
        pod.label(LABELS + "job-role").is(Roles.LAUNCHER)
            ? Membership.of(kind, name, Roles.LAUNCHER, Position.FIRST)
            : Membership.of(
                kind, name, Roles.WORKER, Position.inRole(Ordinals.of(Meta.name(pod)))));
  }

  private static Optional<Membership> identifyPyTorch(WorkloadKind kind, Field pod) {
    return kind.controllerOf(pod)
        .map(job -> Membership.ownedBy(kind, job, roleOf(pod), positionOf(pod)));
  }

  static String roleOf(Field pod) {
    return pod.label(LABELS + "replica-type").text().toLowerCase(Locale.ROOT);
  }

  static Position positionOf(Field pod) {
    return Position.inRole(Ordinals.parse(pod.label(LABELS + "replica-index").text()));
  }

  private static void checkOffloaded(Subject subject, Report report) {
    Workload job = subject.workload();
    if (!job.is(PYTORCH_JOB)
        || job.elasticity() == Workload.Elasticity.FIXED
        || OffloadedPods.of(job).isEmpty()) {
      return;
    }
    ElasticBounds.Range range = ElasticBounds.Range.of(job);
    if (range.least() < range.most()) {
      report.add(
          job.spec().get("elasticPolicy"),
          "The job may run with %d to %d workers, but pods can never join or leave an offloaded group."
              .formatted(range.least(), range.most()),
          "Set minReplicas and maxReplicas to the number of workers.");
    }
  }
}
