package io.podmuster.rules.offload;

import io.podmuster.json.Field;
import io.podmuster.model.PodSet;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.List;

final class UnsupportedKind extends Rule {
  static final String ID = "offload.unsupported-kind";

  UnsupportedKind() {
    super(
        ID,
        Severity.DENY,
        "The workload asks to be offloaded, but its kind replaces or adds pods one at a time, which a remote job cannot follow.");
  }

  @Override
  public void check(Subject subject, Report report) {
    List<PodSet> sets = OffloadedPods.of(subject.workload());
    if (!sets.isEmpty()) {
      check(OffloadedPods.runner(subject), OffloadedPods.endpoint(sets.get(0)), report);
    }
  }

  static void check(WorkloadKind shape, Field label, Report report) {
    if (shape.offloading().isEmpty()) {
      report.add(
          label,
          "The pods of a %s cannot be offloaded: it replaces and adds them one at a time, and a remote job is a fixed group."
              .formatted(shape),
          "Remove the label, or use a Job, JobSet, TrainJob, PyTorchJob, MPIJob, RayCluster or a group of plain pods.");
    }
  }
}
