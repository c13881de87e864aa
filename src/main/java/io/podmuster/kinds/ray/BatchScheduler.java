package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.GangFlag;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.OperatorGroups;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.schedulers.kai.Kai;
import io.podmuster.schedulers.kubernetes.Native;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.schedulers.volcano.VolcanoQueue;
import io.podmuster.schedulers.yunikorn.Yunikorn;
import io.podmuster.settings.GangFlagSettings;
import io.podmuster.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What KubeRay's {@code --batch-scheduler} does to a cluster. It follows KubeRay 1.7,
 * batchscheduler/.
 */
final class BatchScheduler {
  static final String GANG_LABEL = "ray.io/gang-scheduling-enabled";

  private static final GangFlag.Option OPTION =
      new GangFlag.Option(
          "KubeRay",
          "--batch-scheduler",
          "gangFlags.kuberay",
          true,
          List.of(new GangFlagSettings(GangFlagSettings.VOLCANO, "", "")));

  private BatchScheduler() {}

  static OperatorGroups groups(Field object, Field cluster, Settings settings) {
    String value = settings.gangFlags().kuberay();
    Field asked = object.label(GANG_LABEL);
    Optional<GangScheduler> group =
        switch (value) {
          case GangFlagSettings.VOLCANO -> Optional.of(Volcano.SCHEDULER);
          case GangFlagSettings.KAI -> Optional.of(Kai.SCHEDULER);
          case GangFlagSettings.YUNIKORN -> madeIf(asked.isPresent(), Yunikorn.SCHEDULER);
          case GangFlagSettings.SCHEDULER_PLUGINS ->
              madeIf(asked.isPresent(), Coscheduling.SCHEDULER);
          case GangFlagSettings.KUBERNETES ->
              madeIf(
                  asked.text().equalsIgnoreCase("true") && !new ClusterSpec(cluster).autoscales(),
                  Native.SCHEDULER);
          default -> Optional.empty();
        };
    Optional<String> scheduler =
        switch (value) {
          case "", GangFlagSettings.NONE -> Optional.empty();
          case GangFlagSettings.SCHEDULER_PLUGINS ->
              Optional.of(Coscheduling.SCHEDULER.usualSchedulerName());
          case GangFlagSettings.KUBERNETES -> group.map(GangScheduler::usualSchedulerName);
          default -> Optional.of(value);
        };
    Field queue = object.label(Yunikorn.QUEUE);
    Map<String, Field> copied =
        value.equals(GangFlagSettings.YUNIKORN) && queue.isPresent()
            ? Map.of(Yunikorn.QUEUE, queue)
            : Map.of();
    return OperatorGroups.NONE
        .with(new GangFlag(OPTION, value, group, scheduler, copied), asked)
        .with(OperatorGroups.Policy.ofQueue(object.label(VolcanoQueue.LABEL), false));
  }

  private static Optional<GangScheduler> madeIf(boolean made, GangScheduler system) {
    return made ? Optional.of(system) : Optional.empty();
  }

  /** KAI names the group of a KubeRay pod only after the pod has been created. */
  static boolean leavesGroupToKai(Field pod, Settings settings) {
    return settings.gangFlags().kuberay().equals(GangFlagSettings.KAI)
        && Pods.scheduler(pod).equals(GangFlagSettings.KAI)
        && Ray.RAY_CLUSTER.describes(Meta.controller(pod));
  }
}
