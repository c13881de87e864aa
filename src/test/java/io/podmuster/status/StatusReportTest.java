package io.podmuster.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.testing.Fixtures;
import io.podmuster.why.StuckCluster;
import io.podmuster.why.Survey;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StatusReportTest {
  private static StatusReport report(StuckCluster scene) {
    return StatusReport.of(scene.context(), Fixtures.NAMESPACE, StuckCluster.NOW, Map::of);
  }

  /** Each as "name state cause idle reserved". */
  private static List<String> rows(StuckCluster scene) {
    return Lists.map(
        report(scene).workloads(),
        each ->
            "%s %s %s %s %s"
                .formatted(
                    Meta.name(each.object()),
                    each.state(),
                    each.cause(),
                    each.idle(),
                    each.reserved()));
  }

  @Test
  void listsTheWorstFirstWithTheSentenceOfWhy() {
    StuckCluster scene =
        new StuckCluster(3)
            .gang("waits", 1, 8)
            .gang("large", 4, 8)
            .gang("runs", 2, 8)
            .place("runs", 1, 2)
            .gang("broken", 2, 8)
            .place("broken", 0)
            .edit("Pod", "broken-1", "metadata: {creationTimestamp: '2026-01-01T11:50:00Z'}");

    assertThat(report(scene).lines())
        .containsExactly(
            "NAMESPACE  WORKLOAD    STATE    GANGS  PLACED  FOR  IDLE  RESERVED  CAUSE",
            "team-a     job/broken  broken   1      1/2     10m  8     0         nodes-full",
            "  " + scene.why("Job", "broken").conclusion(),
            "team-a     job/large   waiting  1      0/4     60m  0     0         never-fits",
            "  " + scene.why("Job", "large").conclusion(),
            "team-a     job/waits   waiting  1      0/1     60m  0     0         nodes-full",
            "  " + scene.why("Job", "waits").conclusion(),
            "",
            "1 gang broken and 2 waiting. Held idle: 8 nvidia.com/gpu.");
    assertThat(report(scene).toJson().path("summary"))
        .hasToString(
            "{\"waiting\":2,\"broken\":1,\"idle\":{\"nvidia.com/gpu\":8},\"reserved\":{}}");
  }

  @Test
  void leavesOutWhatRunsIsSuspendedHasEndedOrIsNoGang() {
    StuckCluster scene =
        new StuckCluster(1)
            .gang("runs", 1, 8)
            .place("runs", 0)
            .job("paused", 4, 8, "")
            .edit("Job", "paused", "spec: {suspend: true}")
            .job("done", 1, 8, "")
            .edit("Job", "done", "status: {conditions: [{type: Complete, status: 'True'}]}")
            .job("plain", 4, 8, "")
            .edit(
                "Job",
                "plain",
                "spec: {template: {metadata: {labels: null}, spec: {schedulerName: null}}}");

    assertThat(report(scene).lines()).containsExactly("No gang is waiting or broken.");
  }

  @Test
  void theWorkGrowsInProportionToTheGangsOfAWorkload() {
    assertThat(stepsFor(400)).isLessThan(10 * stepsFor(50));
  }

  private static long stepsFor(int gangs) {
    StuckCluster scene = new StuckCluster(0).statefulSet("w", gangs, 8, 1);
    for (int i = 0; i < gangs; i++) {
      scene.edit(
          "Pod",
          "w-" + i,
          "metadata: {labels: {%2$s: g%1$d}, annotations: {%3$s: g%1$d, %4$s: g%1$d}}"
              .formatted(i, Keys.GROUP, Keys.POD_GROUP_NAME, Volcano.GROUP_NAME));
    }
    Work work = Work.on();
    assertThat(work.get(() -> report(scene)).toJson().at("/summary/waiting").asInt())
        .isEqualTo(gangs);
    return work.spent(Work.Share.VERDICT);
  }

  @Test
  void aQuotaCountsPodsThatHaveNoNode() {
    StuckCluster scene =
        new StuckCluster(3)
            .job("a", 4, 4, "")
            .pods("Job", "a", 1, 4)
            .job("b", 4, 4, "")
            .pods("Job", "b", 3, 4)
            .quota(16, 16);

    assertThat(rows(scene))
        .containsExactly(
            "b waiting quota-deadlock {} {nvidia.com/gpu=12}",
            "a waiting quota-deadlock {} {nvidia.com/gpu=4}");
  }

  @Test
  void aGangWhoseLostMemberIsNotReplacedIsBroken() {
    StuckCluster scene =
        new StuckCluster(3)
            .job("w", 2, 8, "")
            .pods("Job", "w", 1, 2)
            .place("w", 0)
            .edit("Job", "w", "status: {active: 1, ready: 1}");

    assertThat(rows(scene)).containsExactly("w broken members-missing {nvidia.com/gpu=8} {}");
  }

  @Test
  void oneMemberThatCannotStartKeepsAllIdle() {
    StuckCluster scene =
        new StuckCluster(3)
            .gang("w", 2, 8)
            .place("w", 0, 1)
            .edit(
                "Pod",
                "w-1",
                "status: {containerStatuses: [{name: main, state: {waiting: {reason: ImagePullBackOff}}}]}");

    assertThat(rows(scene)).containsExactly("w broken failing {nvidia.com/gpu=16} {}");
  }

  @Test
  void aServiceThatHasItsMinimumHoldsNothingIdle() {
    assertThat(rows(new StuckCluster(3).statefulSet("w", 3, 8, 2).place("w", 0, 1).occupy(8, 2)))
        .containsExactly("w waiting nodes-full {} {}");
  }

  @Test
  void countsClaimedDevices() {
    StuckCluster scene =
        new StuckCluster(2)
            .gang("w", 2, 0, "resourceClaims: [{name: gpus, resourceClaimTemplateName: two}]")
            .place("w", 0)
            .add(
                "resource.k8s.io/v1",
                "ResourceClaimTemplate",
                "two",
                "spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.nvidia.com, count: 2}}]}}}");

    assertThat(rows(scene)).containsExactly("w broken scheduler {gpu.nvidia.com=2} {}");
  }

  @Test
  void aFinishedWorkloadWhoseGroupStillReservesIsListedOnce() {
    StuckCluster scene =
        new StuckCluster(3)
            .job("w", 3, 8, "")
            .pods("Job", "w", 1, 3)
            .edit("Pod", "w-0", "status: {phase: Failed}")
            .edit("Job", "w", "status: {conditions: [{type: Failed, status: 'True'}]}")
            .edit(
                "PodGroup",
                "w",
                "metadata: {ownerReferences: [{apiVersion: batch/v1, kind: Job, name: w, uid: Job-w, controller: true}]}, spec: {minResources: {nvidia.com/gpu: 24}}, status: {phase: Inqueue}");

    assertThat(rows(scene)).containsExactly("w waiting leftover {} {nvidia.com/gpu=24}");
  }

  @Test
  void aGangWithoutPodsAndOneWithoutAWorkloadAreListed() {
    StuckCluster scene =
        new StuckCluster(3)
            .gang("orphan", 2, 8)
            .without("Job")
            .job("w", 2, 8, "")
            .event("Job", "w", "Warning", "FailedCreate", "denied")
            .occupy(8, 0, 1, 2);

    assertThat(rows(scene))
        .containsExactly("orphan-0 waiting nodes-full {} {}", "w waiting refused {} {}");
  }

  @Test
  void explainsNoMoreThanItIsAllowedAndCountsTheRest() {
    StuckCluster scene =
        new StuckCluster(1).job("queued", 2, 8, "").gang("a", 2, 8).gang("b", 2, 8);

    Census census =
        Census.take(
            Survey.of(scene.context(), StuckCluster.NOW, Map::of),
            Fixtures.NAMESPACE,
            Stream.of(Field.of(scene.find("Job", "queued"))),
            explained -> explained < 2);

    assertThat(census.stuck())
        .extracting(each -> Meta.name(each.object()))
        .containsExactly("a", "b");
    assertThat(census.unexamined()).isEqualTo(1);
  }
}
