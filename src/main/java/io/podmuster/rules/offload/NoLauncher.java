package io.podmuster.rules.offload;

import io.podmuster.json.Field;
import io.podmuster.kube.InterLinkKeys;
import io.podmuster.model.Offloading;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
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
      Offloading.SiteLauncher needed =
          workload
              .runner()
              .offloading()
              .filter(offloading -> offloading.isHead(set.role()))
              .flatMap(Offloading::launcher)
              .orElse(null);
      if (needed != null
          && launcher.text().isBlank()
          && sets.stream()
              .anyMatch(other -> !other.role().equals(set.role()) && other.total() > 0)) {
        report.add(
            launcher,
            needed.without(),
            "Set the annotation %s on this template to a launcher that the site defines, such as \"%s\"."
                .formatted(InterLinkKeys.LAUNCHER, needed.usualName()));
      }
    }
  }
}
