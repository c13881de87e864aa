package io.podmuster.gate.plan;

import static io.podmuster.model.Level.REPLICA;
import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Provider.COSCHEDULING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kinds.jobset.JobSets;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Level;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.PlayedOperators;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** How a group's minimum and minResources follow its workload. */
class MinimumTest {
  private static final String LWS =
      "{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: w%s}, spec: {replicas: 2, %s leaderWorkerTemplate: {size: 3, workerTemplate: $POD}}}";
  private static final String JOB =
      "{apiVersion: batch/v1, kind: Job, metadata: {name: w}, spec: {completionMode: Indexed, parallelism: %d, completions: %d, template: $TASK}}";
  private static final String AFTER_INITIALIZERS =
      """
      {apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: w}, spec: {replicatedJobs: [
        {name: init, replicas: 2, template: {spec: {completions: 1, template: $TASK}}},
        {name: node, dependsOn: [{name: init, status: Complete}], template: {spec: {completions: 1, template: $TASK}}}]}}
      """;

  private final World world = new World();

  static Stream<Arguments> bounds() {
    return Stream.of(
        arguments(
            "LeaderReady leaves the leader alone",
            REPLICA,
            LWS.formatted("", "startupPolicy: LeaderReady,"),
            List.of(1L, 1L)),
        arguments(
            "exclusive topology leaves the leaders",
            WORKLOAD,
            LWS.formatted(
                ", annotations: {leaderworkerset.sigs.k8s.io/exclusive-topology: rack}", ""),
            List.of(2L)),
        arguments("dependsOn leaves the first wave", WORKLOAD, AFTER_INITIALIZERS, List.of(2L)),
        arguments("completions cap parallelism", WORKLOAD, JOB.formatted(5, 2), List.of(2L)),
        arguments(
            "OrderedReady makes one pod at a time",
            WORKLOAD,
            "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: w}, spec: {replicas: 3, template: $POD}}",
            List.of(1L)),
        arguments(
            "a Deployment's first pods start whole, whatever its strategy",
            WORKLOAD,
            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: w}, spec: {replicas: 8, template: $POD}}",
            List.of(8L)),
        arguments(
            "elastic PyTorch needs minReplicas workers",
            WORKLOAD,
            "{apiVersion: kubeflow.org/v1, kind: PyTorchJob, metadata: {name: w}, spec: {elasticPolicy: {minReplicas: 2}, pytorchReplicaSpecs: {Worker: {replicas: 4, template: $TASK}}}}",
            List.of(2L)),
        arguments(
            "an autoscaled Ray cluster needs its head and minReplicas",
            WORKLOAD,
            "{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: w}, spec: {enableInTreeAutoscaling: true, headGroupSpec: {template: $POD}, workerGroupSpecs: [{groupName: gpu, minReplicas: 1, replicas: 0, template: $POD}]}}",
            List.of(2L)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("bounds")
  void obeysTheBound(String story, Level level, String yaml, List<Long> minimums) {
    world.run(yaml, level, COSCHEDULING);

    assertThat(world.minimums(COSCHEDULING)).as(story).isEqualTo(minimums);
    assertThat(world.held()).isEmpty();
    assertThat(cpu(world.groups(COSCHEDULING).get(0))).isEqualTo(minimums.get(0) * 10 + "m");
  }

  @Test
  void countsWhatAdmissionAddedToThePodsAndDropsWhatTheyNoLongerAsk() {
    world.run(JOB.formatted(2, 2), WORKLOAD, COSCHEDULING);
    String added =
        """
        spec:
          overhead: {cpu: 5m}
          initContainers:
          - {name: proxy, restartPolicy: Always, resources: {requests: {cpu: 20m}}}
          - {name: fetch, resources: {requests: {memory: 1Gi}}}
        """;
    List.of("w-0", "w-1").forEach(pod -> world.edit(Kinds.POD, pod, added));

    assertThat(world.group(COSCHEDULING).get("spec", "minResources").node())
        .isEqualTo(Fixtures.tree("{cpu: 70m, memory: 2Gi}"));

    world.edit(Kinds.POD, "w-1", "spec: {overhead: null, initContainers: null}");
    assertThat(world.group(COSCHEDULING).get("spec", "minResources").node())
        .as("of pods that differ, the least")
        .isEqualTo(Fixtures.tree("{cpu: 20m}"));
  }

  @Test
  void anOldLwsReplicaKeepsItsSizeAndTakesNoRequestsFromTheNewTemplate() {
    world.run(LWS.formatted("", ""), REPLICA, COSCHEDULING);
    world.settle();
    world.place();
    world.edit(
        Lws.LEADER_WORKER_SET,
        "w",
        "spec: {leaderWorkerTemplate: {size: 8, workerTemplate: {spec: {containers: [{name: main, resources: {requests: {cpu: 4}}}]}}}}");
    world.delete(Kinds.POD, "w-0-1");
    world.delete(Kinds.POD, "w-0-2");

    assertThat(world.minimums(COSCHEDULING)).containsExactly(3L, 3L);
    assertThat(world.groups(COSCHEDULING))
        .extracting(MinimumTest::cpu)
        .containsExactlyInAnyOrder("10m", "30m");
  }

  @Test
  void aWholeSetCountsEachReplicaAtItsOwnSizeWhileTheSizeGrows() {
    world.run(LWS.formatted("", ""), WORKLOAD, COSCHEDULING);
    world.settle();
    Field grown = world.edit(Lws.LEADER_WORKER_SET, "w", "spec: {leaderWorkerTemplate: {size: 5}}");
    assertThat(world.minimums(COSCHEDULING)).containsExactly(6L);

    Field leaders =
        world.edit(
            Kinds.STATEFUL_SET,
            "w",
            "spec: {template: %s}".formatted(PlayedOperators.leaderTemplate(grown, "rev2")));
    world.delete(Kinds.POD, "w-1");
    world.addPod(leaders, 1);
    assertThat(world.minimums(COSCHEDULING)).containsExactly(8L);

    world.delete(Kinds.POD, "w-0");
    world.addPod(leaders, 0);
    assertThat(world.minimums(COSCHEDULING)).containsExactly(10L);
  }

  @Test
  void aStatefulSetThatGainsItsGangInARolloutCountsOnlyThePodsReplacedSoFar() {
    world.run(GangSample.STATEFUL_SET.yaml(WORKLOAD, COSCHEDULING), WORKLOAD, COSCHEDULING);
    Field set =
        world.edit(Kinds.STATEFUL_SET, "w", "status: {currentRevision: old, updateRevision: new}");
    world.deleteAll(Kinds.POD);

    world.addPod(set, 2);
    assertThat(world.minimums(COSCHEDULING)).containsExactly(1L);
    world.addPod(set, 1);
    assertThat(world.minimums(COSCHEDULING)).containsExactly(2L);
  }

  @Test
  void anOldReplicaSetsGroupShrinksWithItAndIgnoresTheNewTemplate() {
    world.run(GangSample.DEPLOYMENT.yaml(WORKLOAD, COSCHEDULING), WORKLOAD, COSCHEDULING);
    world.settle();
    Field next =
        world.edit(
            Kinds.DEPLOYMENT,
            "w",
            "spec: {replicas: 5, template: {metadata: {annotations: {v: '2'}}}}");
    assertThat(world.minimums(COSCHEDULING)).containsExactly(3L);

    world.addReplicaSet(next, "h2", 5);
    world.edit(Kinds.REPLICA_SET, "w-h1", "spec: {replicas: 2}");
    assertThat(world.minimums(COSCHEDULING)).containsExactly(2L, 5L);
  }

  @Test
  void aJobsLastWaveNeedsOnlyThePodsThatAreLeft() {
    Field job = world.run(JOB.formatted(3, 5), WORKLOAD, COSCHEDULING);
    world.settle();
    List.of("w-0", "w-1", "w-2")
        .forEach(pod -> world.edit(Kinds.POD, pod, "status: {phase: Succeeded}"));
    world.addPod(job, 3);
    assertThat(world.minimums(COSCHEDULING))
        .as("by the pods, before the status tells")
        .containsExactly(2L);

    List.of("w-0", "w-1", "w-2").forEach(pod -> world.delete(Kinds.POD, pod));
    world.edit(Kinds.JOB, "w", "status: {succeeded: 2, failedIndexes: '2-3'}");
    assertThat(world.minimums(COSCHEDULING))
        .as("by the status, once the pods are gone")
        .containsExactly(1L);
  }

  @Test
  void aJobThatFollowsTwoInitializersDoesNotWaitForThem() {
    Field jobSet = world.run(AFTER_INITIALIZERS, WORKLOAD, COSCHEDULING);
    world.settle();
    world.deleteAll(Kinds.POD);
    world.edit(
        JobSets.JOB_SET, "w", "status: {replicatedJobsStatus: [{name: init, succeeded: 2}]}");
    new PlayedOperators(world).jobs(jobSet, jobSet.get("spec", "replicatedJobs").item(1));

    assertThat(world.minimums(COSCHEDULING)).containsExactly(1L);
  }

  @ParameterizedTest(name = "minSize {0}: {1} at first, {2} when grown to 8, {3} when shrunk to 3")
  @CsvSource({"0, 4, 4, 3", "2, 2, 2, 2"})
  void aMiniClustersMinimumIsItsQuorumAtMost(int minSize, long first, long grown, long shrunk) {
    Field cluster =
        world.create(
            Fixtures.tree(
                "{apiVersion: flux-framework.org/v1alpha2, kind: MiniCluster, metadata: {name: w}, spec: {size: 4, minSize: %d}}"
                    .formatted(minSize)));
    ObjectNode spec =
        Fixtures.tree(GangSample.expand(JOB.formatted(4, 4), WORKLOAD, COSCHEDULING))
            .withObjectProperty("spec");
    spec.withObject("/template/metadata/labels")
        .put("app", "flux-operator")
        .put("hpa-selector", "w");
    world.create(PlayedOperators.child(cluster, Kinds.JOB, "w", Field.of(spec)));
    assertThat(world.minimums(COSCHEDULING)).containsExactly(first);
    assertThat(Meta.controller(world.group(COSCHEDULING)).get("kind").text())
        .isEqualTo("MiniCluster");

    world.edit(Kinds.JOB, "w", "spec: {parallelism: 3, completions: 3}");
    assertThat(world.minimums(COSCHEDULING)).containsExactly(shrunk);
    world.edit(Kinds.JOB, "w", "spec: {parallelism: 8, completions: 8}");
    assertThat(world.minimums(COSCHEDULING)).containsExactly(grown);
    world.deleteAll(Kinds.POD);
    assertThat(world.group(COSCHEDULING).annotation("podmuster.io/quorum").text())
        .isEqualTo("" + first);
  }

  @Test
  void barePodsNeverAskForMoreThanTheyWillRequest() {
    ObjectNode driver =
        Fixtures.tree(GangSample.barePod("driver", 3, WORKLOAD, COSCHEDULING).replace("10m", "2"));
    world.create(driver);
    world.create(Fixtures.tree(GangSample.barePod("a", 3, WORKLOAD, COSCHEDULING)));
    assertThat(cpu(world.group(COSCHEDULING))).isEqualTo("30m");

    world.create(Fixtures.tree(GangSample.barePod("disagrees", 2, WORKLOAD, COSCHEDULING)));
    assertThat(world.minimums(COSCHEDULING)).containsExactly(3L);
    assertThat(cpu(world.group(COSCHEDULING))).isEqualTo("2020m");
  }

  private static String cpu(Field group) {
    return group.get("spec", "minResources", "cpu").text();
  }
}
