package io.podmuster.kinds.lws;

import io.podmuster.kinds.lws.Scheduling.Group;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.List;

final class SchedulingDeadlock extends Rule {
  SchedulingDeadlock() {
    super(
        "lws.scheduling-deadlock",
        Severity.DENY,
        "spec.scheduling places a replica as a whole, while LeaderReady or exclusive topology creates the workers only after their leader is placed.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    Scheduling scheduling = Scheduling.unambiguous(workload).orElse(null);
    if (scheduling == null) {
      return;
    }
    List<Group> groups = scheduling.groups();
    if (workload.spec().get("startupPolicy").is("LeaderReady")
        && groups.stream().anyMatch(group -> group.isGang() && !group.isRole())) {
      report.add(
          scheduling.field(),
          "The %s gang waits for the workers, but under LeaderReady they are created only once their leader is ready, so nothing will start."
              .formatted(scheduling.level()),
          "Use startupPolicy LeaderCreated, or gang the workers alone with replica.worker.");
    }
    if (!workload.body().annotation(LwsKeys.EXCLUSIVE_TOPOLOGY).text().isEmpty()
        && groups.stream().anyMatch(group -> group.isGang() || !group.topology().isEmpty())) {
      report.add(
          scheduling.field(),
          "Exclusive topology places the leader first and the workers after it, so LeaderWorkerSet refuses a gang or a topology constraint beside it.",
          "Remove the annotation %s and use schedulingConstraints.topology, or use the basic policy without constraints."
              .formatted(LwsKeys.EXCLUSIVE_TOPOLOGY));
    }
  }
}
