package io.podmuster.gate.plan;

import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Provider.COSCHEDULING;
import static io.podmuster.testing.Provider.VOLCANO;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Level;
import io.podmuster.rules.Finding;
import io.podmuster.schedulers.volcano.VolcanoQueue;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.PlayedOperators;
import io.podmuster.testing.Provider;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The children that operators make, the unusual ones included, are neither refused nor stranded.
 */
class OperatorsPodsTest {
  private final World world = new World();

  /** An operator whose account is not trusted has its children judged, stamps and all. */
  @ParameterizedTest
  @EnumSource(GangSample.class)
  void noChildIsDeniedWhenJudgedOnItsOwn(GangSample sample) {
    for (Level level : Level.values()) {
      for (Provider provider : Provider.values()) {
        World own = new World();
        String yaml = sample.yaml(level, provider);
        if (level == WORKLOAD && sample != GangSample.BARE_PODS) {
          yaml = withMinCount(yaml, sample.minimums(level).get(0));
        }
        own.run(yaml, level, provider);
        assertThat(own.held())
            .hasSize(
                level == Level.EXISTING && !provider.scheduler().awaitsOthersGroups()
                    ? 0
                    : sample.pods());
        Stream.of(Kinds.POD, Kinds.JOB, Kinds.STATEFUL_SET, Kinds.DEPLOYMENT)
            .flatMap(kind -> own.all(kind).stream())
            .forEach(
                child ->
                    assertThat(denials(child.node()))
                        .as("%s at %s under %s", Meta.name(child), level, provider)
                        .isEmpty());
      }
    }
  }

  @ParameterizedTest(name = "under a {0}")
  @ValueSource(strings = {"RayCluster", "RayJob"})
  void kubeRaysOwnJobsAreNotHeldToTheClustersMinimum(String owner) {
    String job =
        withMinCount(
            GangSample.expand(
                "{apiVersion: batch/v1, kind: Job, metadata: {name: w%s}, spec: {template: $TASK}}",
                WORKLOAD, VOLCANO),
            3);
    String reference =
        ", ownerReferences: [{apiVersion: ray.io/v1, kind: "
            + owner
            + ", name: w, uid: u, controller: true}]";

    assertThat(denials(Fixtures.tree(job.formatted(reference)))).isEmpty();
    assertThat(denials(Fixtures.tree(job.formatted(""))))
        .singleElement()
        .asString()
        .contains("gang.bad-min-count");
  }

  @ParameterizedTest
  @EnumSource(Level.class)
  void theRedisCleanupPodIsLeftAlone(Level level) {
    world.run(
        """
        {apiVersion: batch/v1, kind: Job, metadata: {name: w-redis-cleanup}, spec: {template: {
          metadata: {labels: {podmuster.io/gang: %s, ray.io/node-type: redis-cleanup}},
          spec: {schedulerName: volcano, containers: [{name: main, image: ray}]}}}}
        """
            .formatted(level),
        level,
        VOLCANO);

    assertThat(world.all(Kinds.POD)).hasSize(1);
    assertThat(world.held()).isEmpty();
    assertThat(world.minimums(VOLCANO)).isEmpty();
  }

  @Test
  void podsOfTheTrainingOperatorsMpiJobFormAGangByName() {
    Field job =
        Fixtures.object("{apiVersion: kubeflow.org/v1, kind: MPIJob, metadata: {name: w, uid: u}}");
    for (String name : List.of("w-launcher", "w-worker-0")) {
      world.create(
          PlayedOperators.pod(
              job,
              name,
              Fixtures.object(GangSample.barePod(name, 2, WORKLOAD, VOLCANO)),
              Map.of()));
    }

    assertThat(world.minimums(VOLCANO)).containsExactly(2L);
    assertThat(world.held()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Provider.class)
  void aReplicaSetWithoutADeploymentOwnsItsGroupAndKeepsItWhenAdopted(Provider provider) {
    Field set =
        world.run(
            GangSample.expand(
                    "{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: w-h0}, spec: {replicas: 4, template: $POD}}",
                    WORKLOAD,
                    provider)
                .replace("\"app\":\"w\"", "\"pod-template-hash\":\"h0\""),
            WORKLOAD,
            provider);

    assertThat(world.minimums(provider)).containsExactly(4L);
    assertThat(world.held()).isEmpty();
    assertThat(Meta.controller(world.group(provider)).get("uid").text()).isEqualTo(Meta.uid(set));

    world.edit(Kinds.REPLICA_SET, "w-h0", "spec: {replicas: 5}");
    assertThat(world.minimums(provider)).containsExactly(5L);

    Field deployment =
        world.run(
            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: w}, spec: {replicas: 0, template: $POD}}",
            WORKLOAD,
            provider);
    world.edit(
        Kinds.REPLICA_SET,
        "w-h0",
        PlayedOperators.child(deployment, Kinds.REPLICA_SET, "w-h0", Fixtures.object("replicas: 5"))
            .toString());
    world.addPod(set, 4);
    assertThat(world.settle()).isEmpty();
    assertThat(world.held()).isEmpty();
  }

  @Test
  void aJobWithAManualSelectorIsKnownByItsOwnerReference() {
    Field job =
        world.run(
            "{apiVersion: batch/v1, kind: Job, metadata: {name: w}, spec: {parallelism: 2, manualSelector: true, selector: {matchLabels: {app: w}}, template: $TASK}}",
            WORKLOAD,
            VOLCANO);

    assertThat(denials(job.node())).isEmpty();
    assertThat(world.minimums(VOLCANO)).containsExactly(2L);
    assertThat(world.held()).isEmpty();
  }

  @Test
  void aWholeSetThatGainsItsGangCountsOnlyTheReplicasAboveThePartition() {
    world.run(
        "{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: w}, spec: {leaderWorkerTemplate: {size: 3, workerTemplate: $POD}}}",
        WORKLOAD,
        COSCHEDULING);
    world.edit(
        Lws.LEADER_WORKER_SET,
        "w",
        """
        spec: {replicas: 2, rolloutStrategy: {rollingUpdateConfiguration: {partition: 1}}}
        status: {replicas: 2, updatedReplicas: 1, conditions: [{type: UpdateInProgress, status: 'False'}]}
        """);
    assertThat(world.minimums(COSCHEDULING)).containsExactly(3L);

    world.edit(Lws.LEADER_WORKER_SET, "w", "status: {updatedReplicas: 2}");
    assertThat(world.minimums(COSCHEDULING)).containsExactly(6L);
  }

  @Test
  void theRulesJudgeTheQueueThatTheControllerWrites() {
    ObjectNode job = Fixtures.tree(GangSample.PYTORCH_JOB.yaml(WORKLOAD, VOLCANO));
    job.withObject("/spec/pytorchReplicaSpecs/Worker/template/metadata/annotations")
        .put(VolcanoQueue.ANNOTATION, "typo");
    world.run(job.toString(), WORKLOAD, VOLCANO);

    assertThat(world.group(VOLCANO).get("spec", "queue").text()).isEqualTo("typo");
    assertThat(
            Fixtures.findings(
                "{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: default}}\n---\n"
                    + job))
        .anyMatch(
            finding -> finding.rule().startsWith("queue.") && finding.message().contains("typo"));
  }

  private static String withMinCount(String yaml, long minimum) {
    return yaml.replace(
        "\"metadata\":{\"labels\"",
        "\"metadata\":{\"annotations\":{\"podmuster.io/min-count\":\""
            + minimum
            + "\"},\"labels\"");
  }

  private static List<String> denials(JsonNode object) {
    return Fixtures.verdicts(
        Fixtures.findings(object.toString()).stream().filter(Finding::denies).toList());
  }
}
