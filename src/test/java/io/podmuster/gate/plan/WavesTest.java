package io.podmuster.gate.plan;

import static io.podmuster.model.Level.REPLICA;
import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Provider.COSCHEDULING;
import static io.podmuster.testing.Provider.KUBERNETES;
import static io.podmuster.testing.Provider.VOLCANO;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Finding;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.PlayedOperators;
import io.podmuster.testing.Provider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Pods that come later start as a gang too, whichever pods the scheduler still counts. */
class WavesTest {
  private static final String JOB_SET =
      "{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: w%s}, spec: {replicatedJobs: [%s]}}";
  private static final String ROLE_OF =
      "{name: %s, %s template: {spec: {parallelism: %3$d, completions: %3$d, template: $TASK}}}";
  private static final String AFTER_INIT = "dependsOn: [{name: init, status: Complete}],";

  private final World world = new World();

  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource({"VOLCANO, 7", "COSCHEDULING, 6", "KUBERNETES, 6"})
  void rolesThatFollowOneInitializerStartTogether(Provider provider, long minimum) {
    Field jobSet =
        world.run(
            JOB_SET.formatted(
                "",
                String.join(
                    ",",
                    ROLE_OF.formatted("init", "", 1),
                    ROLE_OF.formatted("node", AFTER_INIT, 4),
                    ROLE_OF.formatted("data", AFTER_INIT, 2))),
            WORKLOAD,
            provider);
    assertThat(world.minimums(provider)).containsExactly(1L);
    world.place();
    world.settle();
    world.finish("Succeeded", world.podsOf("init"));

    new PlayedOperators(world).jobs(jobSet, jobSet.get("spec", "replicatedJobs").item(1));

    assertThat(world.minimums(provider)).containsExactly(minimum);
    assertThat(world.group(provider).get("spec", "minResources", "cpu").text())
        .as("of the role whose pods exist")
        .isEqualTo(provider == KUBERNETES ? "" : "40m");
    assertThat(world.held()).isEmpty();
  }

  @Test
  void anImmutableGroupIsReplacedForTheWaveAfterAnInitializer() {
    World old = new World("v1alpha2");
    Field jobSet =
        old.run(
            JOB_SET.formatted(
                "",
                ROLE_OF.formatted("init", "", 1) + "," + ROLE_OF.formatted("node", AFTER_INIT, 4)),
            WORKLOAD,
            KUBERNETES);
    old.settle();
    old.finish("Succeeded", old.podsOf("init"));

    new PlayedOperators(old).jobs(jobSet, jobSet.get("spec", "replicatedJobs").item(1));

    assertThat(old.decide(old.keys().get(0))).noneMatch(Action.Release.class::isInstance);
    assertThat(old.decide(old.keys().get(0)).get(0)).isInstanceOf(Action.Delete.class);
  }

  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource({"VOLCANO, 6", "COSCHEDULING, 3", "KUBERNETES, 3"})
  void aJobsSecondBatchIsRaisedBeforeItIsReleased(Provider provider, long minimum) {
    Field job =
        world.run(
            GangSample.JOB.yaml(WORKLOAD, provider).replace("completions: 3", "completions: 6"),
            WORKLOAD,
            provider);
    world.settle();
    world.place();
    world.finish("Succeeded", "w-0", "w-1", "w-2");
    world.addPod(job, 3);

    GroupKey key = world.keys().get(0);
    world.decide(key).stream()
        .takeWhile(action -> !(action instanceof Action.Release))
        .forEach(action -> world.perform(key, action));

    assertThat(provider.scheduler().minimumOf(world.groups(provider).get(0)).numberOr(0))
        .isEqualTo(minimum);
  }

  @ParameterizedTest
  @EnumSource(Provider.class)
  void workersThatFollowTheirLeaderAreAGangAndANewLeaderDoesNotWaitForThem(Provider provider) {
    Field lws =
        world.run(
            GangSample.LWS_ORDINAL
                .yaml(REPLICA, provider)
                .replace("replicas: 2", "startupPolicy: LeaderReady"),
            REPLICA,
            provider);
    world.settle();
    world.place();
    assertThat(world.minimums(provider)).containsExactly(1L);

    new PlayedOperators(world).addWorkers(lws, world.read(Kinds.POD, "w-0"));
    assertThat(world.minimums(provider)).containsExactly(3L);

    world.replace("w-0");
    assertThat(world.minimums(provider)).containsExactly(1L);
  }

  @Test
  void aRestartedLeaderOfAWholeSetWaitsForNoOtherReplicasWorkers() {
    Field lws =
        world.run(
            GangSample.LWS_ORDINAL
                .yaml(WORKLOAD, VOLCANO)
                .replace("replicas: 2", "replicas: 2, startupPolicy: LeaderReady"),
            WORKLOAD,
            VOLCANO);
    world.settle();
    world.place();
    new PlayedOperators(world).addWorkers(lws, world.read(Kinds.POD, "w-1"));
    assertThat(world.minimums(VOLCANO)).containsExactly(4L);

    world.replace("w-0");

    assertThat(world.minimums(VOLCANO)).containsExactly(2L);
  }

  @Test
  void oldWorkersDoNotMakeUpTheNumberInAWholeSetEither() {
    world.run(GangSample.LWS_ORDINAL.yaml(WORKLOAD, COSCHEDULING), WORKLOAD, COSCHEDULING);
    world.settle();
    world.place();

    world.replace("w-0");

    assertThat(world.minimums(COSCHEDULING)).containsExactly(8L);
  }

  @Test
  void underExclusiveTopologyAJobsOtherPodsCountOnceItsFirstIsPlaced() {
    world.run(
        JOB_SET.formatted(
            ", annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: rack}",
            ROLE_OF.formatted("node", "replicas: 2,", 3)),
        WORKLOAD,
        COSCHEDULING);
    assertThat(world.minimums(COSCHEDULING)).containsExactly(2L);

    world.place("w-node-0-0", "w-node-1-0");
    assertThat(world.minimums(COSCHEDULING)).containsExactly(6L);

    world.replace("w-node-1-0");
    assertThat(world.minimums(COSCHEDULING)).containsExactly(4L);
  }

  @ParameterizedTest(name = "{0}: {1} beside old workers, {2} once they are deleted")
  @CsvSource({"VOLCANO, 5, 3", "COSCHEDULING, 5, 5", "KUBERNETES, 5, 5"})
  void aReplacedLeadersWorkersDoNotMakeUpItsSuccessorsNumber(
      Provider provider, long beside, long deleted) {
    world.run(
        GangSample.LWS_ORDINAL.yaml(REPLICA, provider).replace("replicas: 2", "replicas: 1"),
        REPLICA,
        provider);
    world.settle();
    world.place();
    world.replace("w-0");
    assertThat(world.minimums(provider)).containsExactly(beside);

    for (String worker : world.podsOf("worker")) {
      world.edit(Kinds.POD, worker, "metadata: {finalizers: [example.org/slow]}");
      world.delete(Kinds.POD, worker);
    }
    assertThat(world.minimums(provider)).containsExactly(deleted);

    Stream.of(world.podsOf("worker"))
        .forEach(worker -> world.edit(Kinds.POD, worker, "metadata: {finalizers: []}"));
    assertThat(world.minimums(provider)).containsExactly(3L);
  }

  @Test
  void aWaveAboveItsVolcanoQueueIsWarnedOf() {
    String jobSet =
        JOB_SET.formatted(
            "", ROLE_OF.formatted("init", "", 1) + "," + ROLE_OF.formatted("node", AFTER_INIT, 4));

    assertThat(
            Fixtures.findings(
                "{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: default}, spec: {capability: {cpu: 30m}}}\n---\n"
                    + GangSample.expand(jobSet, WORKLOAD, VOLCANO)))
        .extracting(Finding::rule)
        .containsExactly("queue.above-ceiling");
  }
}
