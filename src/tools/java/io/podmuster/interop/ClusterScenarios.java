package io.podmuster.interop;

import static io.podmuster.interop.Lane.NODES;
import static io.podmuster.interop.Scenario.noHarm;
import static io.podmuster.interop.Scenario.whole;
import static io.podmuster.testing.Provider.VOLCANO;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Provider;
import java.util.List;
import java.util.stream.Stream;

/** Gangs among queues, priorities and racks, and across an upgrade of Podmuster. */
final class ClusterScenarios {
  private ClusterScenarios() {}

  static Stream<Scenario> all() {
    return Stream.concat(
        Stream.of(Subject.JOB, Subject.JOBSET, Subject.TRAINJOB, Subject.RAYCLUSTER, Subject.MPIJOB)
            .map(kind -> noHarm("kueue/preempts-" + kind, lane -> kueuePreempts(lane, kind))),
        Stream.of(
            whole("kueue/queue-required", ClusterScenarios::queueRequired)
                .on(VOLCANO)
                .with(Setup.QUEUE_REQUIRED),
            whole("volcano/network-topology", ClusterScenarios::networkTopology)
                .on(VOLCANO)
                .with(Setup.TOPOLOGY),
            whole("volcano/namespace-queue", ClusterScenarios::namespaceQueue).on(VOLCANO),
            whole("volcano/preemption", ClusterScenarios::volcanoPreempts)
                .on(VOLCANO)
                .with(Setup.PREEMPTION),
            whole("volcano/labelled-volcano-job", ClusterScenarios::volcanoJob).on(VOLCANO),
            whole("upgrade/raised-minimum", ClusterScenarios::raisedMinimum).notOn(Provider.KAI)));
  }

  private static void kueuePreempts(Lane lane, Subject kind) {
    lane.workload("kueue").apply();
    Workload low = queued(kind.in(lane, "low"), "low").awaitBound(kind.pods(NODES));
    Workload high = queued(lane.workload("job", "high").set("UNIT", 8), "high");
    low.awaitStopped();
    lane.dropAbandonedGroupsOfControl();
    high.awaitBound(NODES);
    low.explained(Stuck.QUEUE_FULL);
    high.succeed(high.active());
    low.awaitBound(kind.pods(NODES)).leave();
  }

  /** Pods name no queue, so they are admitted only if their operator's account is trusted. */
  private static void queueRequired(Lane lane) {
    lane.workload("kueue").apply();
    for (Subject kind : List.of(Subject.RAYCLUSTER, Subject.MPIJOB, Subject.TRAINJOB)) {
      queued(kind.in(lane, kind.toString()).set("UNIT", 1), "low").awaitBound(kind.pods(NODES));
    }
  }

  private static Workload queued(Workload workload, String priority) {
    return workload
        .set(
            "LABELS",
            "{kueue.x-k8s.io/queue-name: gpus, kueue.x-k8s.io/priority-class: $LANE-%s}"
                .formatted(priority))
        .apply();
  }

  /** Two nodes are free, but in different racks. */
  private static void networkTopology(Lane lane) {
    lane.workload("racks").apply();
    Workload job =
        lane.workload("job")
            .set(
                "POD_ANNOTATIONS",
                "{volcano.sh/network-topology-mode: hard, volcano.sh/network-topology-highest-tier: '1'}")
            .scale(2)
            .awaitWaiting(0, 2, Stuck.NO_DOMAIN_FREE);
    lane.api().delete(Kinds.POD, "busy");
    assertThat(job.awaitBound(2).bound().stream().map(pod -> pod.get("spec", "nodeName").text()))
        .containsExactlyInAnyOrder(lane.node(0), lane.node(1));
    job.leave();
  }

  /** The nodes have room for three units, and the namespace's queue for two. */
  private static void namespaceQueue(Lane lane) {
    lane.workload("volcano-queue").apply();
    lane.workload("job", "large")
        .apply()
        .warnedOf("queue.above-ceiling")
        .awaitWaiting(0, NODES, Stuck.IMPOSSIBLE, "queue")
        .delete();
    lane.workload("job").scale(2).awaitBound(2);
  }

  private static void volcanoPreempts(Lane lane) {
    lane.workload("priorities").apply();
    lane.workload("job", "low")
        .set("UNIT", 8)
        .set("PRIORITY", lane.name() + "-low")
        .apply()
        .awaitBound(NODES);
    lane.workload("job", "high")
        .set("UNIT", 8)
        .set("PRIORITY", lane.name() + "-high")
        .scale(2)
        .awaitBound(2);
  }

  private static void volcanoJob(Lane lane) {
    lane.workload("volcano-job").apply().awaitBound(NODES).leave();
  }

  /** An earlier build raised the minimum with the replicas, and stored nothing else about sizes. */
  private static void raisedMinimum(Lane lane) {
    Workload set =
        lane.workload("statefulset")
            .apply()
            .awaitBound(NODES)
            .scale(NODES + 1)
            .awaitWaiting(NODES, 1, Stuck.TOO_LARGE);
    List<Field> running = set.bound();
    lane.await("the group to be stored as the release did", () -> storeAsReleased(lane));
    set.lose(running.subList(0, 1));
    set.awaitReplaced(running.subList(0, 1), NODES, 1);
    assertThat(set.bound().stream().map(Meta::uid))
        .containsAll(running.stream().skip(1).map(Meta::uid).toList());
    set.leave();
  }

  private static boolean storeAsReleased(Lane lane) {
    ObjectNode group = (ObjectNode) lane.api().list(lane.groupKind()).get(0);
    group
        .withObject("/metadata/annotations")
        .retain("podmuster.io/format", "podmuster.io/made-with");
    group
        .withObject("/spec")
        .retain("queue")
        .setAll(
            Fixtures.tree(
                "{minMember: 4, minResources: {cpu: 400m, %s: '24'}}".formatted(lane.gpu())));
    String path = lane.api().path(lane.groupKind(), Meta.name(Field.of(group)));
    return lane.api().request("PUT", path, "application/json", group.toString()).ok();
  }
}
