package io.podmuster.workload;

import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.settings.Settings;
import io.podmuster.workload.flux.FluxAdapters;
import io.podmuster.workload.trainer.TrainerAdapters;
import java.util.List;
import java.util.Map;

/** The adapter of each kind that Podmuster judges. */
public final class Adapters {
  /**
   * The other kinds from which Kubernetes makes pods. No cache holds them, and only {@code
   * queue.required} looks at their templates.
   */
  public static final List<Kind> ONLY_FOR_QUEUES =
      List.of(Kinds.DAEMON_SET, Kinds.REPLICA_SET, Kinds.REPLICATION_CONTROLLER);

  private static final Adapter NO_PODS = submission -> List.of(submission.workload(List.of()));

  private static final Map<Kind, Adapter> BY_KIND =
      Map.ofEntries(
          Map.entry(Kinds.POD, CoreAdapters::pod),
          Map.entry(Kinds.JOB, CoreAdapters::job),
          Map.entry(Kinds.CRON_JOB, CoreAdapters::cronJob),
          Map.entry(Kinds.DEPLOYMENT, CoreAdapters::deployment),
          Map.entry(Kinds.STATEFUL_SET, CoreAdapters::statefulSet),
          Map.entry(Kinds.LEADER_WORKER_SET, LwsAdapter::leaderWorkerSet),
          Map.entry(Kinds.DISAGGREGATED_SET, LwsAdapter::disaggregatedSet),
          Map.entry(Kinds.JOB_SET, JobSetAdapter::jobSet),
          Map.entry(Kinds.TRAIN_JOB, TrainerAdapters::trainJob),
          Map.entry(Kinds.TRAINING_RUNTIME, TrainerAdapters::runtime),
          Map.entry(Kinds.CLUSTER_TRAINING_RUNTIME, TrainerAdapters::runtime),
          Map.entry(Kinds.RAY_CLUSTER, RayAdapter::cluster),
          Map.entry(Kinds.RAY_JOB, RayAdapter::job),
          Map.entry(Kinds.RAY_SERVICE, RayAdapter::service),
          Map.entry(Kinds.MPI_JOB, KubeflowAdapters::mpiJob),
          Map.entry(Kinds.PYTORCH_JOB, KubeflowAdapters::pyTorchJob),
          Map.entry(Kinds.MINI_CLUSTER, FluxAdapters::miniCluster),
          Map.entry(Kinds.ENSEMBLE, FluxAdapters::ensemble),
          Map.entry(Kinds.NATIVE_POD_GROUP, NO_PODS),
          Map.entry(Kinds.NATIVE_WORKLOAD, NO_PODS),
          Map.entry(Kinds.VOLCANO_POD_GROUP, NO_PODS),
          Map.entry(Kinds.COSCHEDULING_POD_GROUP, NO_PODS),
          Map.entry(Kinds.KAI_POD_GROUP, NO_PODS));

  private Adapters() {}

  /** The judged kinds, in a fixed order. */
  public static List<Kind> kinds() {
    return Kinds.all().stream().filter(BY_KIND::containsKey).toList();
  }

  public static boolean supports(Kind kind) {
    return BY_KIND.containsKey(kind);
  }

  /** Whether any rule looks at this kind under these settings. */
  public static boolean judges(Kind kind, Settings settings) {
    return supports(kind) || (settings.queue().required() && ONLY_FOR_QUEUES.contains(kind));
  }

  /** The workloads in an object; none if Podmuster does not judge its kind. */
  public static List<Workload> adapt(Submission submission) {
    Kind kind = submission.kind();
    return judges(kind, submission.settings())
        ? BY_KIND.getOrDefault(kind, NO_PODS).adapt(submission)
        : List.of();
  }
}
