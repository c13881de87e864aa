package io.podmuster.rules.gang;

import io.podmuster.kube.Lists;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Accelerators;
import java.util.Optional;

/** Finds the one pod that leads a job and computes as well, so that no worker runs without it. */
final class Launchers {
  private Launchers() {}

  /** The pod set of a launcher that asks for accelerators; empty if the workload has none. */
  static Optional<PodSet> withAccelerators(GangFacts plan) {
    return plan.members().size() < 2
        ? Optional.empty()
        : Lists.first(
            plan.workload().members(),
            set -> set.isLauncher() && Accelerators.of(set.template(), plan.subject()).isPresent());
  }
}
