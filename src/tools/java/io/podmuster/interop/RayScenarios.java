package io.podmuster.interop;

import static io.podmuster.interop.Lane.NODES;
import static io.podmuster.interop.Scenario.noHarm;
import static io.podmuster.interop.Scenario.whole;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.testing.Provider;
import java.util.List;
import java.util.stream.Stream;

/** Ray clusters with optional workers, several groups or multi-host replicas. */
final class RayScenarios {
  /** Coscheduling takes one number, and so cannot be told which pods are the needed ones. */
  private static final String ONE_NUMBER = "gang.roles-not-counted";

  private RayScenarios() {}

  static Stream<Scenario> all() {
    return Stream.of(
        whole("ray/no-room-for-the-head", RayScenarios::noRoomForTheHead),
        whole("ray/room-for-optional-workers-only", RayScenarios::roomForOptionalWorkersOnly),
        whole("ray/optional-workers-listed-first", RayScenarios::optionalWorkersListedFirst),
        whole("ray/multi-host-too-little-room", RayScenarios::multiHostWithoutRoom),
        whole("ray/multi-host-added", RayScenarios::multiHostAdded),
        whole("ray/multi-host-from-zero", RayScenarios::multiHostFromZero).on(Provider.VOLCANO),
        whole("ray/group-labels", RayScenarios::groupLabels).notOn(Provider.KAI),
        whole("ray/ranks-after-scaling", RayScenarios::ranksAfterScaling),
        whole("ray/operators-own-gang", RayScenarios::operatorsOwnGang)
            .on(Provider.VOLCANO)
            .with(Setup.RAY_GANG_FLAG),
        noHarm("ray/head-lost-after-scale-up", RayScenarios::headLostAfterScaleUp));
  }

  private static void noRoomForTheHead(Lane lane) {
    cluster(lane, group("gpu", 3, 2, 1, 4))
        .set("HEAD", 9)
        .apply()
        .awaitWaiting(0, 4, Stuck.TOO_LARGE)
        .leave();
  }

  private static void roomForOptionalWorkersOnly(Lane lane) {
    cluster(lane, group("gpu", 4, 4, 1, 6), group("cpu", 3, 0, 1, 0))
        .apply()
        .awaitWaiting(0, 8, Stuck.TOO_LARGE)
        .leave();
  }

  private static void optionalWorkersListedFirst(Lane lane) {
    Workload ray = cluster(lane, group("extra", 2, 0, 1, 6), group("needed", 2, 2, 1, 6)).apply();
    if (lane.scheduler() != Provider.COSCHEDULING) {
      assertThat(
              ray.awaitWaiting(4, 1, Stuck.TOO_LARGE).bound().stream()
                  .map(pod -> pod.label("ray.io/group").text()))
          .containsExactlyInAnyOrder("headgroup", "needed", "needed", "extra");
    } else {
      ray.warnedOf(ONE_NUMBER).awaitWaiting(0, 5, Stuck.TOO_LARGE);
    }
    ray.leave();
  }

  /** The head is a group of its own, and runs. */
  private static void multiHostWithoutRoom(Lane lane) {
    cluster(lane, group("slice", 1, 0, NODES + 1, 6))
        .level("role")
        .apply()
        .awaitWaiting(1, NODES + 1, Stuck.TOO_LARGE)
        .leave();
  }

  /** There is room for one host of the second replica. */
  private static void multiHostAdded(Lane lane) {
    Workload ray = cluster(lane, group("slice", 1, 1, 2, 6)).apply();
    if (lane.scheduler() == Provider.VOLCANO) {
      ray.awaitBound(3)
          .set("GROUPS", group("slice", 2, 1, 2, 6))
          .apply()
          .awaitWaiting(3, 2, Stuck.TOO_LARGE);
    } else {
      ray.warnedOf(ONE_NUMBER).awaitBound(3);
    }
    ray.leave();
  }

  private static void multiHostFromZero(Lane lane) {
    Workload ray = cluster(lane, group("slice", 0, 0, NODES + 1, 6)).apply().awaitBound(1);
    ray.set("GROUPS", group("slice", 1, 0, NODES + 1, 6))
        .apply()
        .awaitWaiting(1, NODES + 1, Stuck.TOO_LARGE)
        .leave();
  }

  /** No template has the label: KubeRay puts the group's on its workers. */
  private static void groupLabels(Lane lane) {
    lane.workload("ray-group-labels").level("").scale(2).awaitBound(3).delete();
    lane.workload("ray-group-labels", "large")
        .level("")
        .scale(NODES + 1)
        .awaitWaiting(1, NODES + 1, Stuck.TOO_LARGE)
        .leave();
  }

  private static void ranksAfterScaling(Lane lane) {
    String others = ", " + group("b", 2, 0, 1, 1) + ", " + group("head", 1, 0, 1, 1);
    Workload ray = cluster(lane).set("AUTOSCALING", false);
    for (int replicas : List.of(1, 3, 2, 4)) {
      ray.set("GROUPS", group("a", replicas, 0, 1, 1) + others).apply().awaitBound(4 + replicas);
      assertThat(ray.active().stream().map(pod -> pod.label(Keys.RANK).text()))
          .as("ranks")
          .doesNotContain("")
          .doesNotHaveDuplicates();
    }
  }

  /** Only the workers name Volcano, which does no harm: KubeRay gives it to every pod. */
  private static void operatorsOwnGang(Lane lane) {
    lane.workload("ray-mixed-schedulers", "large")
        .scale(NODES + 1)
        .awaitWaiting(0, NODES + 2, Stuck.TOO_LARGE)
        .delete();
    lane.workload("ray-mixed-schedulers").apply().awaitBound(NODES + 1).leave();
  }

  private static void headLostAfterScaleUp(Lane lane) {
    Workload ray =
        lane.workload("raycluster")
            .scale(2)
            .awaitBound(3)
            .scale(NODES + 2)
            .awaitWaiting(NODES + 1, 2, Stuck.TOO_LARGE);
    List<Field> head = ray.active(pod -> !Members.hasGpus(pod));
    ray.lose(head);
    ray.awaitReplaced(head, NODES + 1, 2);
    ray.leave();
  }

  private static Workload cluster(Lane lane, String... groups) {
    return lane.workload("ray-groups")
        .set("AUTOSCALING", true)
        .set("HEAD", 0)
        .set("GROUPS", String.join(", ", groups));
  }

  private static String group(String name, int replicas, int minReplicas, int hosts, int gpus) {
    return "{groupName: %s, replicas: %d, minReplicas: %d, maxReplicas: 9, numOfHosts: %d, template: $POD(%d)}"
        .formatted(name, replicas, minReplicas, hosts, gpus);
  }
}
