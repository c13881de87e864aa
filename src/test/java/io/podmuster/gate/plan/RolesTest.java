package io.podmuster.gate.plan;

import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Provider.COSCHEDULING;
import static io.podmuster.testing.Provider.KUBERNETES;
import static io.podmuster.testing.Provider.VOLCANO;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Level;
import io.podmuster.schedulers.volcano.VolcanoTask;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Provider;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The minimum is met only by the pods that are needed. */
class RolesTest {
  private static final String RAY =
      "{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: w}, spec: {enableInTreeAutoscaling: true, headGroupSpec: {template: $POD}, workerGroupSpecs: [%s]}}";
  private static final String OPTIONAL_FIRST =
      "{groupName: cpu, replicas: 3, minReplicas: 0, template: $POD}, {groupName: gpu, replicas: 3, minReplicas: 2, template: $POD}";

  private final World world = new World();

  @Test
  void volcanoGetsEachRolesMinimumAndTheNeededPodsResources() {
    world.run(RAY.formatted(OPTIONAL_FIRST), WORKLOAD, VOLCANO);
    for (String pod : world.podsOf("gpu")) {
      world.edit(
          Kinds.POD,
          pod,
          "spec: {containers: [{name: main, resources: {limits: {nvidia.com/gpu: 8}}}]}");
    }

    assertThat(spec(VOLCANO))
        .isEqualTo(
            Fixtures.tree(
                """
        minMember: 3
        minResources: {cpu: 10m, nvidia.com/gpu: '16'}
        minTaskMember: {head: 1, gpu: 2}
        subGroupPolicy:
        - {name: head, labelSelector: {matchLabels: {podmuster.io/role: head}}, matchLabelKeys: [podmuster.io/role], subGroupSize: 1, minSubGroups: 1}
        - {name: gpu, labelSelector: {matchLabels: {podmuster.io/role: gpu}}, matchLabelKeys: [podmuster.io/role], subGroupSize: 2, minSubGroups: 1}
        queue: default
        """));
    assertThat(world.all(Kinds.POD))
        .allMatch(pod -> VolcanoTask.of(pod).equals(pod.label(Keys.ROLE).text()));
  }

  @ParameterizedTest
  @EnumSource(names = {"COSCHEDULING", "KUBERNETES"})
  void aSchedulerWithOneNumberWaitsForAllPodsAndOnlyAtTheStart(Provider provider) {
    world.run(RAY.formatted(OPTIONAL_FIRST), WORKLOAD, provider);
    assertThat(world.minimums(provider)).containsExactly(7L);

    world.place();

    assertThat(world.minimums(provider)).containsExactly(3L);
  }

  @Test
  void aLowMinCountStillNeedsTheHead() {
    world.run(
        GangSample.RAY_CLUSTER
            .yaml(WORKLOAD, VOLCANO)
            .replace(
                "\"metadata\":{",
                "\"metadata\":{\"annotations\":{\"podmuster.io/min-count\":\"2\"},"),
        WORKLOAD,
        VOLCANO);

    assertThat(spec(VOLCANO).retain("minMember", "minTaskMember"))
        .isEqualTo(Fixtures.tree("{minMember: 2, minTaskMember: {head: 1}}"));
  }

  @Test
  void aTemplatesOwnTaskIsKept() {
    ObjectNode job = Fixtures.tree(GangSample.MPI_JOB.yaml(WORKLOAD, VOLCANO));
    job.withObject("/spec/mpiReplicaSpecs/Worker/template/metadata/labels")
        .put(VolcanoTask.KEY, "ranks");

    world.run(job.toString(), WORKLOAD, VOLCANO);

    assertThat(spec(VOLCANO).get("minTaskMember"))
        .isEqualTo(Fixtures.tree("{launcher: 1, ranks: 2}"));
  }

  @ParameterizedTest(name = "at level {0}: minimum {1}, with {2} replica needed")
  @CsvSource({"ROLE, 4, 1", "WORKLOAD, 1, 0"})
  void aMultiHostReplicaIsWholeOnVolcano(Level level, long minimum, int needed) {
    Field group = withSlice(level, VOLCANO);

    assertThat(group.get("spec", "minMember").numberOr(0)).isEqualTo(minimum);
    assertThat(
            Json.parse(
                group.get("spec", "subGroupPolicy").named("slice").orElseThrow().node().toString()))
        .isEqualTo(
            Fixtures.tree(
                "{name: slice, labelSelector: {matchLabels: {podmuster.io/role: slice}}, matchLabelKeys: [ray.io/worker-group-replica-name], subGroupSize: 4, minSubGroups: %d}"
                    .formatted(needed)));
  }

  @ParameterizedTest(name = "at level {0}: {1}")
  @CsvSource({"ROLE, 4", "WORKLOAD, 5"})
  void aMultiHostReplicaStartsWholeOnCoscheduling(Level level, long minimum) {
    assertThat(withSlice(level, COSCHEDULING).get("spec", "minMember").numberOr(0))
        .isEqualTo(minimum);
  }

  private Field withSlice(Level level, Provider provider) {
    String group =
        "{groupName: slice, replicas: %d, minReplicas: 0, numOfHosts: 4, template: $POD}";
    world.run(RAY.formatted(group.formatted(0)), level, provider);
    world.edit(
        Ray.RAY_CLUSTER,
        "w",
        GangSample.expand(
            "spec: {workerGroupSpecs: [%s]}".formatted(group.formatted(1)), level, provider));
    IntStream.range(0, 4).forEach(host -> world.addRayWorker("slice", 0, host));
    world.settle();
    return world.read(
        provider.podGroupKind(), world.read(Kinds.POD, "w-slice-0-0").label(Keys.GROUP).text());
  }

  @Test
  void aGangLabelInAWorkerGroupsLabelsMakesAGangOfThatGroup() {
    String bare = "{spec: {schedulerName: volcano, containers: [{name: ray, image: ray}]}}";
    world.create(
        Fixtures.tree(
            "{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: w}, spec: {headGroupSpec: {template: %s}, workerGroupSpecs: [{groupName: gpu, replicas: 2, labels: {podmuster.io/gang: workload}, template: %1$s}]}}"
                .formatted(bare)));

    world.addRayWorker("gpu", 0, -1);

    assertThat(world.minimums(VOLCANO)).containsExactly(2L);
  }

  @ParameterizedTest
  @EnumSource(names = {"WORKLOAD", "ROLE"})
  void aWorkerGroupNamedHeadIsNotTheHead(Level level) {
    world.run(
        GangSample.RAY_CLUSTER.yaml(level, VOLCANO).replace("groupName: gpu", "groupName: head"),
        level,
        VOLCANO);

    assertThat(world.minimums(VOLCANO)).containsExactly(3L);
    assertThat(world.all(Kinds.POD))
        .extracting(pod -> pod.label(Keys.RANK).text())
        .containsExactlyInAnyOrder("0", "1", "2");
  }

  /** Parsed anew, so that numbers compare by value. */
  private ObjectNode spec(Provider provider) {
    return (ObjectNode) Json.parse(world.group(provider).get("spec").node().toString());
  }

  @Test
  void anImmutableMinimumCountsNoOptionalPods() {
    World old = new World("v1alpha2");
    old.run(RAY.formatted(OPTIONAL_FIRST), WORKLOAD, KUBERNETES);

    assertThat(old.minimums(KUBERNETES)).containsExactly(3L);
  }

  @Test
  void thePodsOfARenamedGroupDoNotVoidTheGang() {
    world.run(GangSample.RAY_CLUSTER.yaml(WORKLOAD, VOLCANO), WORKLOAD, VOLCANO);
    world.settle();

    world.edit(
        Ray.RAY_CLUSTER,
        "w",
        GangSample.expand(
            "spec: {workerGroupSpecs: [{groupName: large, replicas: 2, template: $POD}]}",
            WORKLOAD,
            VOLCANO));

    assertThat(spec(VOLCANO).retain("minMember", "minTaskMember"))
        .isEqualTo(Fixtures.tree("{minMember: 3, minTaskMember: {head: 1, large: 2}}"));
  }
}
