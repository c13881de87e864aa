package io.podmuster.workload;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.workload.trainer.TrainingRuntime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What each kind's operator does to a template on its way to becoming a pod. */
public final class Operators {
  private static final Set<String> TRAINER_FLUX_VOLUMES =
      Set.of("flux-install", "flux-curve", "shared-memory", "spack-install");

  private Operators() {}

  /** The names of the volumes that the operator adds, or may add, to a workload's pods. */
  public static Set<String> volumes(Workload workload) {
    Field spec = workload.spec();
    Set<String> names = new HashSet<>();
    if (workload.hasShape(Kinds.STATEFUL_SET)) {
      addNames(spec.get("volumeClaimTemplates"), names);
    } else if (workload.hasShape(Kinds.LEADER_WORKER_SET)) {
      addNames(spec.get("leaderWorkerTemplate", "volumeClaimTemplates"), names);
    } else if (workload.hasShape(Kinds.RAY_CLUSTER)) {
      names.addAll(RayVolumes.ALL);
    } else if (workload.hasShape(Kinds.MPI_JOB)) {
      names.addAll(List.of("ssh-auth", "mpi-job-config"));
    } else if (workload.hasShape(Kinds.JOB_SET)) {
      spec.get("volumeClaimPolicies")
          .items()
          .forEach(each -> addNames(each.get("templates"), names));
      TrainingRuntime.of(workload).ifPresent(runtime -> addTrainers(workload, runtime, names));
    }
    return names;
  }

  /** Whether the operator keeps one of its {@link #volumes} from the pods of this set. */
  public static boolean withholds(String volume, Workload workload, PodSet set) {
    if (workload.hasShape(Kinds.RAY_CLUSTER)) {
      return !RayVolumes.isAdded(volume, workload, set);
    }
    return workload.hasShape(Kinds.MPI_JOB)
        && volume.equals("mpi-job-config")
        && !set.role().equals(KubeflowAdapters.LAUNCHER);
  }

  private static void addNames(Field claimTemplates, Set<String> names) {
    claimTemplates.items().forEach(template -> names.add(Meta.name(template)));
  }

  private static void addTrainers(Workload workload, TrainingRuntime runtime, Set<String> names) {
    names.add("kubeflow-trainer-token");
    if (runtime.mlPolicy().get("mpi").isPresent()) {
      names.addAll(List.of("mpi-ssh-auth", "mpi-hostfile"));
    }
    if (runtime.mlPolicy().get("flux").isPresent()) {
      names.addAll(TRAINER_FLUX_VOLUMES);
      names.add(workload.name() + "-flux-entrypoint");
    }
  }

  /** Whether a TrainJob can still give this container of a runtime its image. */
  public static boolean awaitsImage(Workload workload, PodSet set, Field container) {
    return TrainingRuntime.isRuntime(workload.kind())
        && container.get("name").is(TrainingRuntime.NODE)
        && (TrainingRuntime.isTrainerJob(set.source()) || set.role().equals(TrainingRuntime.NODE));
  }

  /**
   * Whether a template may be first validated as a pod, after LimitRanges have had their turn. A
   * Job or Deployment validates it before that, and so does a StatefulSet on newer clusters only.
   */
  public static boolean mayBeDefaultedAsPod(Workload workload) {
    return Stream.of(Kinds.JOB, Kinds.JOB_SET, Kinds.DEPLOYMENT).noneMatch(workload::hasShape);
  }

  public static boolean replacesRestartPolicy(Workload workload) {
    return workload.hasShape(Kinds.MPI_JOB) || workload.hasShape(Kinds.PYTORCH_JOB);
  }

  /** Whether a template asks a webhook, such as Vault's or Istio's, to add to its pods. */
  public static boolean asksForInjection(Field template) {
    return Stream.of("labels", "annotations")
        .flatMap(map -> template.get("metadata", map).entries().entrySet().stream())
        .anyMatch(entry -> entry.getKey().contains("inject") && !entry.getValue().is("false"));
  }

  /** Whether the spec rules out that a set's template is ever used, short of an edit. */
  public static boolean neverUses(Workload workload, PodSet set) {
    if (workload.hasShape(Kinds.LEADER_WORKER_SET)) {
      return set.count().value() == 0;
    }
    if (workload.hasShape(Kinds.RAY_CLUSTER)) {
      return set.source().get("maxReplicas").numberOr(1) == 0;
    }
    return workload.hasShape(Kinds.PYTORCH_JOB) && set.count().value() == 0;
  }
}
