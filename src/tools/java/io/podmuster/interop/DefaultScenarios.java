package io.podmuster.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.testing.Await;
import io.podmuster.testing.Provider;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Gangs that no template asks for, and the annotation that keeps a gang in one rack. */
final class DefaultScenarios {
  private DefaultScenarios() {}

  static Stream<Scenario> all() {
    return Stream.of(Provider.VOLCANO, Provider.KAI)
        .flatMap(
            provider -> {
              Setup defaults =
                  provider == Provider.KAI ? Setup.KAI_BY_DEFAULT : Setup.VOLCANO_BY_DEFAULT;
              return Stream.of(
                      Scenario.whole("default/stock-trainjob", DefaultScenarios::stockTrainJob)
                          .with(defaults),
                      Scenario.whole("default/unlabelled-lws", DefaultScenarios::unlabelledLws)
                          .with(defaults),
                      Scenario.whole("default/turned-on-and-off", DefaultScenarios::turnedOnAndOff)
                          .with(defaults),
                      Scenario.whole("topology/job", lane -> oneRack(lane, Subject.JOB))
                          .with(Setup.TOPOLOGY),
                      Scenario.whole(
                              "topology/raycluster", lane -> oneRack(lane, Subject.RAYCLUSTER))
                          .with(Setup.TOPOLOGY),
                      Scenario.whole("topology/lws", lane -> oneRack(lane, Subject.LWS_REPLICA))
                          .with(Setup.TOPOLOGY))
                  .map(each -> each.on(provider));
            });
  }

  /** Upstream's runtime has no label by which to find its pods. */
  private static void stockTrainJob(Lane lane) {
    setDefault(lane, true);
    lane.applyStockRuntime();
    lane.cordon(true, 2);
    lane.workload("trainjob-stock").apply();
    lane.await(
        "three pods that are turned down",
        () -> lane.pods().stream().filter(Members::isTurnedDown).count() == Lane.NODES);
    lane.awaitRound();
    assertThat(lane.pods()).noneMatch(Pods::hasNode);
    lane.cordon(false, 2);
    lane.await(
        "three bound pods", () -> lane.pods().stream().filter(Pods::hasNode).count() == Lane.NODES);
  }

  private static void unlabelledLws(Lane lane) {
    setDefault(lane, true);
    plainLws(lane, "large")
        .scale(Lane.NODES + 1)
        .awaitWaiting(0, Lane.NODES + 1, Stuck.TOO_LARGE)
        .delete();
    plainLws(lane, "w").apply().awaitBound(Lane.NODES).leave();
  }

  private static void turnedOnAndOff(Lane lane) {
    Workload before = plainLws(lane, "before").set("UNIT", 1).apply().awaitBound(Lane.NODES);
    setDefault(lane, true);
    Workload after = plainLws(lane, "after").set("UNIT", 1).apply().awaitBound(Lane.NODES);
    keepsItsWay(before, false);
    setDefault(lane, false);
    keepsItsWay(after, true);
  }

  /** Applying the file again replaces no pod, and replaced pods are grouped as the first were. */
  private static void keepsItsWay(Workload set, boolean gang) {
    List<Field> pods = set.bound();
    set.apply();
    Await.stays(
        Duration.ofSeconds(2),
        () ->
            assertThat(set.bound().stream().map(Meta::uid))
                .containsAll(Lists.map(pods, Meta::uid)));
    set.lose(pods.subList(1, 2));
    set.awaitReplaced(pods.subList(1, 2), Lane.NODES, 0);
    assertThat(set.bound()).allMatch(pod -> pod.label(Keys.GROUP).isPresent() == gang);
  }

  private static Workload plainLws(Lane lane, String name) {
    return lane.workload("lws-replica", name)
        .set("LEVEL", "")
        .set("POD_SPEC", "{schedulerName: default-scheduler}");
  }

  private static void setDefault(Lane lane, boolean enabled) {
    lane.api()
        .patch(
            Kinds.NAMESPACE,
            lane.name(),
            "metadata: {labels: {%s: %s}}"
                .formatted(Keys.DEFAULT_GANG, enabled ? "enabled" : "null"));
    lane.awaitRound();
  }

  /** Two nodes are free, but in different racks. */
  private static void oneRack(Lane lane, Subject kind) {
    String rack = "example.com/" + lane.name();
    for (int node = 0; node < Lane.NODES; node++) {
      lane.api()
          .patch(
              Kinds.NODE,
              lane.node(node),
              "metadata: {labels: {%s: %s}}".formatted(rack, node < 2 ? "pair" : "single"));
    }
    lane.workload("rack-labels").apply();
    lane.awaitRound();
    Workload gang =
        kind.in(lane, "w")
            .set("POD_ANNOTATIONS", "{%s: %s}".formatted(Keys.TOPOLOGY, rack))
            .scale(2)
            .awaitWaiting(0, kind.pods(2), Stuck.NO_DOMAIN_FREE);
    lane.api().delete(Kinds.POD, "busy");
    assertThat(
            gang.awaitBound(kind.pods(2)).bound().stream()
                .map(pod -> pod.get("spec", "nodeName").text()))
        .containsOnly(lane.node(0), lane.node(1));
    gang.leave();
  }
}
