package io.podmuster.gate.plan;

import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Known.REGISTRY;
import static io.podmuster.testing.Provider.COSCHEDULING;
import static io.podmuster.testing.Provider.VOLCANO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.podmuster.json.Field;
import io.podmuster.kinds.kubeflow.Kubeflow;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Provider;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Once a gang has started, its minimum holds back no scale-up, repair or rollout. */
class RunningGangTest {
  private final World world = new World();

  private Field start(String yaml, Provider provider) {
    Field workload = world.run(yaml, WORKLOAD, provider);
    world.settle();
    world.place();
    world.settle();
    return workload;
  }

  static Stream<Arguments> scaleUps() {
    return Stream.of(Provider.values())
        .flatMap(
            provider ->
                Stream.of(
                    arguments(
                        GangSample.STATEFUL_SET,
                        provider,
                        Kinds.STATEFUL_SET,
                        "spec: {replicas: 9}"),
                    arguments(
                        GangSample.DEPLOYMENT, provider, Kinds.DEPLOYMENT, "spec: {replicas: 9}"),
                    arguments(
                        GangSample.JOB,
                        provider,
                        Kinds.JOB,
                        "spec: {parallelism: 9, completions: 9}"),
                    arguments(
                        GangSample.LWS_ORDINAL,
                        provider,
                        Lws.LEADER_WORKER_SET,
                        "spec: {replicas: 9}"),
                    arguments(
                        GangSample.MPI_JOB,
                        provider,
                        Kubeflow.MPI_JOB,
                        "spec: {mpiReplicaSpecs: {Worker: {replicas: 9}}}"),
                    arguments(
                        GangSample.PYTORCH_JOB,
                        provider,
                        Kubeflow.PYTORCH_JOB,
                        "spec: {pytorchReplicaSpecs: {Worker: {replicas: 9}}}"),
                    arguments(
                        GangSample.RAY_CLUSTER,
                        provider,
                        Ray.RAY_CLUSTER,
                        "spec: {workerGroupSpecs: [{groupName: gpu, replicas: 9, template: $POD}, {groupName: new, replicas: 1, template: $POD}]}")));
  }

  @ParameterizedTest(name = "{0} under {1}")
  @MethodSource("scaleUps")
  void aScaleUpLeavesTheMinimumAndALostMemberDoesNotLowerIt(
      GangSample sample, Provider provider, Kind kind, String change) {
    start(sample.yaml(WORKLOAD, provider), provider);
    String spec = world.group(provider).get("spec").node().toString();

    world.edit(kind, "w", GangSample.expand(change, WORKLOAD, provider));
    world.settle();
    List<Field> pods = world.all(Kinds.POD);
    world.replace(Meta.name(pods.get(pods.size() - 1)));

    assertThat(world.group(provider).get("spec").node().toString()).isEqualTo(spec);
    assertThat(world.held()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Provider.class)
  void theMinimumFollowsTheMembersThatArePlacedAndAScaleDown(Provider provider) {
    Field set = start(GangSample.STATEFUL_SET.yaml(WORKLOAD, provider), provider);
    world.edit(Kinds.STATEFUL_SET, "w", "spec: {replicas: 5}");
    world.addPod(set, 3);
    world.addPod(set, 4);
    assertThat(world.minimums(provider)).containsExactly(3L);

    world.place("w-3");
    assertThat(world.minimums(provider)).containsExactly(4L);

    world.edit(Kinds.STATEFUL_SET, "w", "spec: {replicas: 2}");
    assertThat(world.minimums(provider)).containsExactly(2L);

    List.of("w-2", "w-3", "w-4").forEach(pod -> world.delete(Kinds.POD, pod));
    world.edit(Kinds.STATEFUL_SET, "w", "spec: {replicas: 5}");
    assertThat(world.minimums(provider)).containsExactly(2L);
  }

  @Test
  void theLastRunningMemberIsReplacedThoughAScaleUpWaits() {
    Field set =
        start(
            GangSample.STATEFUL_SET.yaml(WORKLOAD, VOLCANO).replace("replicas: 3", "replicas: 1"),
            VOLCANO);
    world.edit(Kinds.STATEFUL_SET, "w", "spec: {replicas: 2}");
    world.addPod(set, 1);
    world.settle();

    world.replace("w-0");

    assertThat(world.minimums(VOLCANO)).containsExactly(1L);
  }

  @Test
  void aGangThatHasNotStartedGrowsUnlessItWasBeingBound() {
    world.run(GangSample.STATEFUL_SET.yaml(WORKLOAD, VOLCANO), WORKLOAD, VOLCANO);
    world.settle();
    Field set = world.edit(Kinds.STATEFUL_SET, "w", "spec: {replicas: 4}");
    world.addPod(set, 3);
    assertThat(world.minimums(VOLCANO)).containsExactly(4L);

    world.place("w-0", "w-1", "w-2");

    assertThat(world.minimums(VOLCANO)).containsExactly(3L);
  }

  @Test
  void aWorkloadThatWasStoppedStartsWholeAtItsNewSize() {
    Field set = start(GangSample.STATEFUL_SET.yaml(WORKLOAD, VOLCANO), VOLCANO);
    world.deleteAll(Kinds.POD);
    GroupKey key = world.keys().get(0);
    world.decide(key).stream()
        .filter(action -> !action.isDestructive())
        .forEach(action -> world.perform(key, action));

    world.edit(Kinds.STATEFUL_SET, "w", "spec: {replicas: 5}");
    world.addPod(set, 0);

    assertThat(world.minimums(VOLCANO)).containsExactly(5L);
  }

  @ParameterizedTest(name = "{0} with min-count {1}: {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {}                                                   | 0 | 1
      {rollingUpdate: {maxSurge: 100%, maxUnavailable: 0}} | 0 | 1
      {rollingUpdate: {maxSurge: 4, maxUnavailable: 2}}    | 6 | 2
      {rollingUpdate: {maxUnavailable: 100%}}              | 0 | 8
      {type: Recreate}                                     | 0 | 8
      """)
  void aNewRevisionWaitsOnlyForTheRoomThatTheRolloutFrees(
      String strategy, int minCount, long minimum) {
    start(
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: w}, spec: {replicas: 8, strategy: %s, template: $POD}}"
            .formatted(strategy),
        VOLCANO);
    String annotation = minCount > 0 ? "podmuster.io/min-count: '" + minCount + "'" : "v: '2'";
    Field next =
        world.edit(
            Kinds.DEPLOYMENT,
            "w",
            "{spec: {template: {metadata: {annotations: {%s}}}}, status: {replicas: 16, updatedReplicas: 8}}"
                .formatted(annotation));

    world.addReplicaSet(next, "h2", 8);
    assertThat(world.minimums(VOLCANO)).containsExactly(minimum, 8L);

    world.place();
    world.edit(Kinds.DEPLOYMENT, "w", "status: {replicas: 8}");
    assertThat(world.minimums(VOLCANO))
        .as("afterwards")
        .containsExactly(minCount > 0 ? minCount : 8L, 8L);
  }

  @Test
  void aLeaderBehindLwssOwnGateIsNotWaitedFor() {
    world.run(GangSample.LWS_HASH.yaml(WORKLOAD, COSCHEDULING), WORKLOAD, COSCHEDULING);
    world.settle();
    world.edit(
        Lws.LEADER_WORKER_SET,
        "w",
        "status: {conditions: [{type: UpdateInProgress, status: 'True'}]}");

    world.edit(
        Kinds.POD,
        world.podsOf("leader")[0],
        "spec: {schedulingGates: [{name: %s}]}".formatted(LwsKeys.REPLACEMENT_GATE));

    assertThat(world.minimums(COSCHEDULING)).containsExactly(3L);
  }

  @Test
  void aRepairThatVolcanoQueuesAgainAsksOnlyForTheMissingMember() {
    start(GangSample.JOB.yaml(WORKLOAD, VOLCANO), VOLCANO);
    world.replace("w-2");

    world.edit(Volcano.POD_GROUP, Meta.name(world.group(VOLCANO)), "status: {phase: Pending}");

    assertThat(world.group(VOLCANO).get("spec", "minResources", "cpu").text()).isEqualTo("10m");
  }

  @Test
  void ranksStayUniqueThroughScaling() {
    String groups =
        "workerGroupSpecs: [{groupName: a, replicas: %d, template: $POD}, {groupName: b, replicas: 2, template: $POD}]";
    start(
        "{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: w}, spec: {headGroupSpec: {template: $POD}, %s}}"
            .formatted(groups.formatted(1)),
        VOLCANO);
    world.edit(
        Ray.RAY_CLUSTER,
        "w",
        GangSample.expand("spec: {%s}".formatted(groups.formatted(3)), WORKLOAD, VOLCANO));
    world.addRayWorker("a", 1, -1);
    world.addRayWorker("a", 2, -1);
    world.settle();
    assertThat(ranks()).containsExactly("0", "1", "2", "3", "4", "5");

    world.replace(world.podsOf("b")[0]);
    world.replace(world.podsOf("head")[0]);
    world.settle();

    assertThat(ranks()).containsExactly("0", "1", "2", "3", "4", "5");
    assertThat(world.read(Kinds.POD, world.podsOf("head")[0]).label(Keys.RANK).text())
        .isEqualTo("0");
  }

  @Test
  void aRankIsTakenFromItsReleaseOnThoughTheCacheLags() {
    world.run(GangSample.RAY_CLUSTER.yaml(WORKLOAD, VOLCANO), WORKLOAD, VOLCANO);
    GroupKey key = world.keys().get(0);
    world.decide(key).forEach(action -> world.perform(key, action));
    Roster roster = new Roster(key, REGISTRY);
    world.all(Kinds.POD).forEach(pod -> roster.update(Meta.name(pod), pod));

    world.decide(key).forEach(action -> roster.released((Action.Release) action));
    world.all(Kinds.POD).forEach(pod -> roster.update(Meta.name(pod), pod));

    assertThat(LongStream.range(0, 4).filter(roster::isTaken)).containsExactly(0L, 1L, 2L);
  }

  private List<String> ranks() {
    return world.all(Kinds.POD).stream().map(pod -> pod.label(Keys.RANK).text()).sorted().toList();
  }

  @Test
  void aQueuedGroupWithARoleMissingSettles() {
    start(GangSample.RAY_CLUSTER.yaml(WORKLOAD, VOLCANO), VOLCANO);
    world.delete(Kinds.POD, world.podsOf("head")[0]);
    world.replace(world.podsOf("gpu")[0]);

    world.edit(Volcano.POD_GROUP, Meta.name(world.group(VOLCANO)), "status: {phase: Pending}");

    assertThat(world.group(VOLCANO).get("spec", "minResources", "cpu").text()).isEqualTo("10m");
  }

  @ParameterizedTest(name = "revision {0}, group made before {1}: {2}")
  @CsvSource({"2, true, 4", "2, false, 1", "1, false, 9"})
  void aDeploymentsStaleStatusIsNotTakenForARolloutOrItsAbsence(
      String revision, boolean made, long minimum) {
    world.run(
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: w}, spec: {replicas: 4, template: $POD}}",
        WORKLOAD,
        VOLCANO);
    world.edit(
        Kinds.REPLICA_SET,
        "w-h1",
        "metadata: {annotations: {deployment.kubernetes.io/revision: '%s'}}".formatted(revision));
    if (made) {
      world.settle();
    }

    world.edit(
        Kinds.DEPLOYMENT,
        "w",
        "{metadata: {generation: 2}, spec: {replicas: 9}, status: {observedGeneration: 1, replicas: 4, updatedReplicas: 4}}");

    assertThat(world.minimums(VOLCANO)).containsExactly(minimum);
    world.edit(Kinds.DEPLOYMENT, "w", "status: {observedGeneration: 2}");
    assertThat(world.minimums(VOLCANO)).containsExactly(9L);
  }

  @Test
  void aWaitingScaleUpDoesNotStandInForALostMemberOnVolcano() {
    Field set = start(GangSample.STATEFUL_SET.yaml(WORKLOAD, VOLCANO), VOLCANO);
    world.edit(Kinds.STATEFUL_SET, "w", "spec: {replicas: 5}");
    world.addPod(set, 3);
    world.addPod(set, 4);
    assertThat(leftOut()).containsExactly("3", "4");

    world.delete(Kinds.POD, "w-0");
    assertThat(leftOut()).as("while the member is missing").containsExactly("3", "4");
    world.addPod(set, 0);
    assertThat(leftOut()).as("while its successor waits").containsExactly("3", "4");

    world.place("w-0", "w-4");
    assertThat(leftOut()).containsExactly("3");
    assertThat(
            world
                .group(VOLCANO)
                .get("spec", "subGroupPolicy")
                .item(0)
                .get("subGroupSize")
                .numberOr(0))
        .isEqualTo(4);

    world.place("w-3");
    assertThat(world.group(VOLCANO).get("spec", "subGroupPolicy").isAbsent()).isTrue();
  }

  /** The kubelet gives a deleted pod its last phase a moment before the pod goes. */
  @ParameterizedTest
  @CsvSource({
    "MPI_JOB, VOLCANO, Failed, 3",
    "MPI_JOB, COSCHEDULING, Failed, 3",
    "PYTORCH_JOB, VOLCANO, Failed, 3",
    "PYTORCH_JOB, COSCHEDULING, Failed, 3",
    // Volcano counts the succeeded pod as well.
    "MPI_JOB, VOLCANO, Succeeded, 4"
  })
  void aDeletedMemberIsStillAwaitedOnceItHasEnded(
      GangSample sample, Provider provider, String phase, long minimum) {
    start(sample.yaml(WORKLOAD, provider), provider);
    String lost = world.podsOf("worker")[1];

    world.edit(Kinds.POD, lost, "metadata: {finalizers: [example.org/grace]}");
    world.delete(Kinds.POD, lost);
    world.finish(phase, lost);

    assertThat(world.minimums(provider)).containsExactly(minimum);
  }

  @Test
  void aWaitingScaleUpTakesThePlaceOfAMemberThatHasSucceeded() {
    Field job = start(GangSample.JOB.yaml(WORKLOAD, VOLCANO), VOLCANO);
    world.edit(Kinds.JOB, "w", "spec: {parallelism: 4, completions: 4}");
    world.addPod(job, 3);
    assertThat(leftOut()).containsExactly("3");

    world.finish("Succeeded", "w-0");

    assertThat(leftOut()).isEmpty();
  }

  private List<String> leftOut() {
    Field policy = world.group(VOLCANO).get("spec", "subGroupPolicy").item(0);
    return Lists.map(
        policy.get("labelSelector", "matchExpressions").item(0).get("values").items(), Field::text);
  }
}
