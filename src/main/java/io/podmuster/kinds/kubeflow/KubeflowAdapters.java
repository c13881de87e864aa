package io.podmuster.kinds.kubeflow;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.model.Count;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.StartOrder;
import io.podmuster.model.Submission;
import io.podmuster.model.Supplies;
import io.podmuster.model.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** MPIJob and PyTorchJob. The head comes first, and roles are in lower case, as on the pods. */
final class KubeflowAdapters {
  static final Supplies OF_TRAINING = Supplies.restart(Supplies.Restart.REPLACED);
  private static final Supplies OF_MPI_WORKER = OF_TRAINING.withVolumes(List.of("ssh-auth"));
  private static final Supplies OF_MPI_LAUNCHER =
      OF_MPI_WORKER.withVolumes(List.of("mpi-job-config"));

  private KubeflowAdapters() {}

  static List<Workload> mpiJob(Submission submission) {
    Field spec = submission.object().get("spec");
    Field policy = spec.get("launcherCreationPolicy");
    Optional<StartOrder> order =
        policy.is("WaitForWorkersReady")
            ? Optional.of(
                StartOrder.after(
                    Set.of(Roles.WORKER),
                    policy.path(),
                    "under WaitForWorkersReady the launcher is created only once the workers are ready"))
            : Optional.empty();
    Field specs = spec.get("mpiReplicaSpecs");
    List<PodSet> sets = new ArrayList<>();
    podSet(specs, Roles.LAUNCHER, 1)
        .ifPresent(
            launcher ->
                sets.add(
                    launcher
                        .withOrder(order)
                        .withSupplies(OF_MPI_LAUNCHER)
                        .asLauncher(launcher.total() == 1)));
    podSet(specs, Roles.WORKER, 0)
        .ifPresent(workers -> sets.add(workers.withSupplies(OF_MPI_WORKER)));
    return List.of(
        submission
            .workload(sets)
            .naming(Workload.NameUse.SERVICES)
            .with(SchedulingPolicy.ofMpiJob(submission))
            .withNeededToBegin(
                gang ->
                    Lists.any(sets, KubeflowAdapters::isElasticLauncher)
                        ? 0
                        : gang.firstWaveOf(set -> set.role().equals(Roles.WORKER))));
  }

  /** An elastic launcher finds its workers with the script that the operator keeps current. */
  static boolean isElasticLauncher(PodSet set) {
    return set.role().equals(Roles.LAUNCHER)
        && set.spec().node().toString().contains("discover_hosts");
  }

  static List<Workload> pyTorchJob(Submission submission) {
    Field specs = submission.object().get("spec", "pytorchReplicaSpecs");
    Field elastic = submission.object().get("spec", "elasticPolicy");
    List<PodSet> sets = new ArrayList<>();
    podSet(specs, Roles.MASTER, 1)
        .ifPresent(master -> sets.add(master.asLauncher(master.total() == 1)));
    podSet(specs, Roles.WORKER, 1)
        .ifPresent(
            workers ->
                sets.add(
                    workers.withLeast(
                        Count.of(elastic.get("minReplicas"), Integer.MAX_VALUE).value())));
    return List.of(
        submission
            .workload(
                Lists.map(
                    sets, set -> set.withSupplies(OF_TRAINING).unusedIf(set.count().value() == 0)))
            .naming(Workload.NameUse.SERVICES)
            .with(SchedulingPolicy.ofTrainingJob(submission))
            .with(elastic.isPresent() ? Workload.Elasticity.MAY_GROW : Workload.Elasticity.FIXED)
            .withNeededToBegin(
                gang ->
                    elastic.isAbsent()
                        ? gang.firstWave()
                        : Math.min(gang.firstWave(), elastic.get("minReplicas").numberOr(0))));
  }

  static Optional<PodSet> podSet(Field specs, String role, long defaultReplicas) {
    return specs.entries().keySet().stream()
        .filter(role::equalsIgnoreCase)
        .findFirst()
        .map(specs::get)
        .map(
            spec ->
                PodSet.of(
                    role,
                    spec,
                    spec.get("template"),
                    Count.of(spec.get("replicas"), defaultReplicas)));
  }
}
