package io.podmuster.rules.offload;

import io.podmuster.json.Field;
import io.podmuster.kube.InterLinkKeys;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;
import java.util.List;

final class NoLauncher extends Rule {
  NoLauncher() {
    super(
        "offload.no-launcher",
        Severity.WARN,
        "An offloaded Ray or MPI group names no site launcher, so its pods look for each other under names that only this cluster knows.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    List<PodSet> sets = OffloadedPods.of(workload);
    for (PodSet set : sets) {
      Field launcher = set.template().annotation(InterLinkKeys.LAUNCHER);
      if (OffloadedPods.needsLauncher(workload.shape(), set.role())
          && launcher.text().isBlank()
          && sets.stream()
              .anyMatch(other -> !other.role().equals(set.role()) && other.total() > 0)) {
        boolean isRay = workload.hasShape(Kinds.RAY_CLUSTER);
        report.add(
            launcher,
            isRay
                ? "The head names no site launcher. The workers wait for its name in the cluster's DNS, so they never start at a site that cannot resolve it."
                : "The launcher names no site launcher. It is given the workers' names in the cluster's DNS, so it never reaches them at a site that cannot resolve those.",
            "Set the annotation %s on this template to a launcher that the site defines, such as \"%s\"."
                .formatted(InterLinkKeys.LAUNCHER, isRay ? "ray" : "mpi"));
      }
    }
  }
}
