package io.podmuster.kinds.kubeflow;

import io.podmuster.json.Field;
import io.podmuster.model.GangFlag;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.OperatorGroups;
import io.podmuster.model.Submission;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.schedulers.volcano.VolcanoQueue;
import io.podmuster.settings.GangFlagSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The PodGroup that each operator makes when it runs with its gang flag. It follows the MPI
 * operator 0.8 (podgroup.go) and the training operator 1.9 (podgroup_control.go).
 */
final class SchedulingPolicy {
  private static final GangFlag.Option OF_MPI =
      new GangFlag.Option(
          "the MPI operator",
          "--gang-scheduling",
          "gangFlags.mpiOperator",
          true,
          List.of(new GangFlagSettings("", GangFlagSettings.VOLCANO, "")));

  private static final GangFlag.Option OF_TRAINING =
      new GangFlag.Option(
          "the training operator",
          "--gang-scheduler-name",
          "gangFlags.trainingOperator",
          false,
          List.of(
              new GangFlagSettings("", "", GangFlagSettings.VOLCANO),
              new GangFlagSettings("", "", Coscheduling.SCHEDULER.usualSchedulerName())));

  private SchedulingPolicy() {}

  static OperatorGroups ofMpiJob(Submission job) {
    return groups(job.object(), OF_MPI, job.settings().gangFlags().mpiOperator(), true);
  }

  static OperatorGroups ofTrainingJob(Submission job) {
    return groups(job.object(), OF_TRAINING, job.settings().gangFlags().trainingOperator(), false);
  }

  private static OperatorGroups groups(
      Field job, GangFlag.Option option, String value, boolean copiesAnnotations) {
    boolean volcano = value.equalsIgnoreCase(GangFlagSettings.VOLCANO);
    Optional<GangScheduler> group =
        value.isEmpty() || value.equals(GangFlagSettings.NONE)
            ? Optional.empty()
            : Optional.of(volcano ? Volcano.SCHEDULER : Coscheduling.SCHEDULER);
    GangFlag flag =
        new GangFlag(
            option,
            value,
            group,
            group.map(unused -> volcano ? GangFlagSettings.VOLCANO : value),
            Map.of());
    Field policy = job.get("spec", "runPolicy", "schedulingPolicy");
    Field queue = policy.get("queue");
    Field minimum = policy.get("minAvailable");
    Field used =
        flag.isDeclared() && copiesAnnotations && queue.text().isEmpty()
            ? VolcanoQueue.annotationOn(job).or(queue)
            : queue;
    OperatorGroups groups =
        OperatorGroups.NONE
            .with(flag, policy)
            .with(
                new OperatorGroups.Policy(
                    used, queue, minimum, policy.get("minResources"), copiesAnnotations));
    return groups.requests().isEmpty()
        ? groups
        : groups.with(
            new OperatorGang(
                OperatorGang.Source.OPERATOR,
                "The operator's PodGroup",
                group,
                false,
                minimum.number(),
                minimum.or(policy),
                minimum.isPresent()));
  }
}
