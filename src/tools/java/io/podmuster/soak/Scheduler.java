package io.podmuster.soak;

import io.podmuster.kube.Kind;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.schedulers.volcano.Volcano;
import java.util.stream.Stream;

/** The schedulers of the soak's pods, and where each looks for a pod's group. */
@SuppressWarnings("ImmutableEnumChecker")
enum Scheduler {
  /** Mapped to coscheduling, so that its pods are released, and the only ones to get a node. */
  STOCK("default-scheduler", Coscheduling.POD_GROUP, "scheduling.x-k8s.io/pod-group"),
  VOLCANO("volcano", Volcano.POD_GROUP, "scheduling.k8s.io/group-name"),
  COSCHEDULING(
      "scheduler-plugins-scheduler", Coscheduling.POD_GROUP, "scheduling.x-k8s.io/pod-group");

  final String schedulerName;
  final Kind groups;
  final String link;

  Scheduler(String schedulerName, Kind groups, String link) {
    this.schedulerName = schedulerName;
    this.groups = groups;
    this.link = link;
  }

  static Scheduler named(String schedulerName) {
    return Stream.of(values())
        .filter(each -> each.schedulerName.equals(schedulerName))
        .findFirst()
        .orElseThrow();
  }
}
