package io.podmuster.rules.offload;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.List;

final class SplitGroup extends Rule {
  SplitGroup() {
    super(
        "offload.split-group",
        Severity.WARN,
        "Some pods of the workload lack the offload label, so they run in the cluster, out of reach of those at the site.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    List<PodSet> offloaded = OffloadedPods.of(workload);
    if (offloaded.isEmpty()) {
      Field misplaced = workload.object().label(Keys.OFFLOAD);
      if (misplaced.isPresent() && !workload.templates().isEmpty()) {
        report.add(
            misplaced,
            "The offload label is on the %s but on none of its pod templates, so the pods will run in the cluster."
                .formatted(workload.kind()),
            "Put the label on every pod template.");
      }
      return;
    }
    // Steps that run before or after the group, such as initializers, may well stay behind.
    if (workload.podSets().stream().anyMatch(set -> set.order().isPresent())) {
      return;
    }
    for (PodSet set : workload.members()) {
      Field label = OffloadedPods.endpoint(set);
      if (label.isAbsent() && set.total() > 0) {
        report.add(
            label,
            "Role \"%s\" is offloaded and role \"%s\" is not. Offloaded pods have no address in the cluster, so the two cannot reach each other."
                .formatted(offloaded.get(0).role(), set.role()),
            "Put the label %s: %s on this template too."
                .formatted(Keys.OFFLOAD, OffloadedPods.endpoint(offloaded.get(0)).text()));
      }
    }
  }
}
