package io.podmuster.workload;

import io.podmuster.json.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** MPIJob and PyTorchJob. The head comes first, and roles are in lower case, as on the pods. */
public final class KubeflowAdapters {
  public static final String LAUNCHER = "launcher";
  public static final String MASTER = "master";
  public static final String WORKER = "worker";

  private KubeflowAdapters() {}

  static List<Workload> mpiJob(Submission submission) {
    Field spec = submission.object().get("spec");
    Field policy = spec.get("launcherCreationPolicy");
    Optional<StartOrder> order =
        policy.is("WaitForWorkersReady")
            ? Optional.of(
                StartOrder.after(
                    Set.of(WORKER),
                    policy.path(),
                    "under WaitForWorkersReady the launcher is created only once the workers are ready"))
            : Optional.empty();
    Field specs = spec.get("mpiReplicaSpecs");
    List<PodSet> sets = new ArrayList<>();
    podSet(specs, LAUNCHER, 1).ifPresent(launcher -> sets.add(launcher.withOrder(order)));
    podSet(specs, WORKER, 0).ifPresent(sets::add);
    return List.of(submission.workload(sets));
  }

  static List<Workload> pyTorchJob(Submission submission) {
    Field specs = submission.object().get("spec", "pytorchReplicaSpecs");
    List<PodSet> sets = new ArrayList<>();
    podSet(specs, MASTER, 1).ifPresent(sets::add);
    podSet(specs, WORKER, 1).ifPresent(sets::add);
    return List.of(submission.workload(sets));
  }

  private static Optional<PodSet> podSet(Field specs, String role, long defaultReplicas) {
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
