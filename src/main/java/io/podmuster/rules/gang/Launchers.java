package io.podmuster.rules.gang;

import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.rules.Accelerators;
import io.podmuster.workload.KubeflowAdapters;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.StartOrder;
import io.podmuster.workload.Workload;
import java.util.Optional;

/** Finds the one pod that leads a job and computes as well, so that no worker runs without it. */
final class Launchers {
  private Launchers() {}

  /** The pod set of a launcher that asks for accelerators; empty if the workload has none. */
  static Optional<PodSet> withAccelerators(Plan plan) {
    return plan.members().size() < 2
        ? Optional.empty()
        : Lists.first(
            plan.workload().members(),
            set ->
                isLauncher(set, plan.workload())
                    && Accelerators.of(set.template(), plan.subject()).isPresent());
  }

  static boolean isNamedSo(PodSet set) {
    return set.role().equals(KubeflowAdapters.LAUNCHER)
        || set.role().equals(KubeflowAdapters.MASTER);
  }

  private static boolean isLauncher(PodSet set, Workload workload) {
    boolean named = isNamedSo(set);

    if (workload.hasShape(Kinds.JOB_SET)) {
      return set.total() == 1
          && (named || set.order().filter(StartOrder::waitsForRunningPods).isPresent());
    }
    return named
        && set.total() == 1
        && (workload.hasShape(Kinds.MPI_JOB) || workload.hasShape(Kinds.PYTORCH_JOB));
  }
}
