package io.podmuster.watchdog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.status.Census;
import io.podmuster.status.StatusReport;
import io.podmuster.status.StuckWorkload;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import io.podmuster.why.CauseCode;
import io.podmuster.why.StuckCluster;
import io.podmuster.why.Survey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The leader's reports, from pods that are trimmed as the caches trim them. */
class StuckReportsTest {
  private final NodeUse nodeUse = new NodeUse();
  private final GangPods gangPods = new GangPods(Known.REGISTRY, nodeUse);
  private final Map<String, Field> cached = new HashMap<>();
  private final StuckCluster scene =
      new StuckCluster(3)
          .gang("runs", 2, 8)
          .place("runs", 1, 2)
          .gang("broken", 2, 8)
          .place("broken", 0)
          .gang("large", 4, 8);

  /** Tells of every pod with a group as a watch would. */
  private void sync() {
    for (Field object : scene.objects()) {
      if (Kinds.POD.describes(object) && object.label(Keys.GROUP).isPresent()) {
        ObjectNode pod = object.node().deepCopy();
        pod.withObject("/spec").retain("nodeName", "schedulerName", "containers");
        pod.withObject("/status").retain("phase");
        Field now = Field.of(pod);
        gangPods.replace(
            Objects.requireNonNullElse(cached.put(Meta.name(now), now), Field.ABSENT), now);
      }
    }
  }

  private List<StuckWorkload> stuck() {
    sync();
    Context context = scene.context();
    ClusterView view =
        new SuspectsView(
            context.cluster(), Map.of(), gangPods.ofSuspects(Set.of(), context), nodeUse);
    return Census.take(
            Survey.ofCaches(context.with(view), StuckCluster.NOW),
            Fixtures.NAMESPACE,
            Stream.empty(),
            explained -> true)
        .stuck();
  }

  private static List<Object> essence(StuckWorkload workload) {
    return List.of(Meta.name(workload.object()), workload.cause(), workload.gangs());
  }

  @Test
  void agreesWithTheCommand() {
    assertThat(Lists.map(stuck(), StuckReportsTest::essence))
        .hasSize(2)
        .isEqualTo(
            Lists.map(
                StatusReport.of(scene.context(), Fixtures.NAMESPACE, StuckCluster.NOW, Map::of)
                    .workloads(),
                StuckReportsTest::essence));
  }

  @Test
  void readsOnlyThePodsOfSuspectsAndOfWorkloadsThatWait() {
    sync();

    assertThat(gangPods.ofSuspects(Set.of(), scene.context()))
        .extracting(Meta::name)
        .hasSize(6)
        .noneMatch(name -> name.startsWith("runs"));
    assertThat(gangPods.ofSuspects(Set.of("Job-runs"), scene.context())).hasSize(8);
  }

  @Test
  void followsTheRoomThatPodsTakeAndGiveBack() {
    sync();
    scene.edit("Pod", "runs-0", "status: {phase: Succeeded}");

    assertThat(stuck().get(0).cause()).isEqualTo(CauseCode.SCHEDULER);
    assertThat(nodeUse.occupants().pods()).hasSize(2);
    gangPods.clear();
    assertThat(nodeUse.occupants().pods()).isEmpty();
  }

  @Test
  void tolerationsThatTheCacheDropsAreNotMissed() {
    scene.without("Job");
    IntStream.range(0, 3)
        .forEach(
            node ->
                scene.edit(
                    "Node", "n" + node, "spec: {taints: [{key: team, effect: NoSchedule}]}"));

    assertThat(stuck().get(0).cause()).isEqualTo(CauseCode.NODES_FULL);
  }

  @Test
  void seriesComeAndGo() {
    SimpleMeterRegistry meters = new SimpleMeterRegistry();
    try (StuckMetrics metrics = new StuckMetrics(meters)) {
      metrics.replace("team-a", stuck(), 5);

      assertThat(series(meters))
          .containsExactlyInAnyOrder(
              "gangs nodes-full team-a broken 1",
              "gangs never-fits team-a waiting 1",
              "gangs unknown team-a waiting 5",
              "accelerators nodes-full team-a nvidia.com/gpu idle 8",
              "since.timestamp.seconds nodes-full team-a " + StuckCluster.CREATED.getEpochSecond(),
              "since.timestamp.seconds never-fits team-a " + StuckCluster.CREATED.getEpochSecond());
      metrics.replace("team-a", List.of(), 1);
      assertThat(series(meters)).containsExactly("gangs unknown team-a waiting 1");
    }
    assertThat(series(meters)).isEmpty();
  }

  private static List<String> series(MeterRegistry meters) {
    return Lists.map(
        meters.getMeters(),
        meter ->
            "%s %s %d"
                .formatted(
                    meter.getId().getName().replace("podmuster.stuck.", ""),
                    String.join(" ", Lists.map(meter.getId().getTags(), tag -> tag.getValue())),
                    (long) meter.measure().iterator().next().getValue()));
  }

  @Test
  void anOrdinaryWaitIsToldLateAndEachCauseOnlyNowAndThen() {
    scene.gang("waits", 1, 8);
    List<String> told = new ArrayList<>();
    StuckEvents events =
        new StuckEvents(
            (object, type, reason, message) ->
                told.add(Meta.name(object) + " " + type + " " + reason + " " + message));

    events.tell(stuck(), StuckCluster.CREATED);
    assertThat(told)
        .satisfiesExactly(
            first ->
                assertThat(first)
                    .startsWith(
                        "broken WARNING GangBroken [nodes-full] Broken since 2026-01-01T11:00:00Z. It holds 8 nvidia.com/gpu idle. Not yet: the nodes are full"),
            second ->
                assertThat(second)
                    .startsWith(
                        "large WARNING GangWaiting [never-fits] Waiting since 2026-01-01T11:00:00Z. Never on today's nodes"));

    told.clear();
    events.tell(stuck(), StuckCluster.CREATED.plus(StuckEvents.PATIENCE));
    assertThat(told).singleElement().asString().startsWith("waits NORMAL GangWaiting [nodes-full]");

    told.clear();
    events.tell(stuck(), StuckCluster.CREATED.plus(StuckEvents.REPEAT));
    assertThat(told).hasSize(2);
  }
}
