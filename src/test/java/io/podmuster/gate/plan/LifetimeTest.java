package io.podmuster.gate.plan;

import static io.podmuster.model.Level.REPLICA;
import static io.podmuster.model.Level.ROLE;
import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Provider.COSCHEDULING;
import static io.podmuster.testing.Provider.KUBERNETES;
import static io.podmuster.testing.Provider.VOLCANO;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kinds.trainer.Trainer;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Names;
import io.podmuster.model.Level;
import io.podmuster.schedulers.kubernetes.Native;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.PlayedOperators;
import io.podmuster.testing.Provider;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whose group it is, and when it is made, replaced and removed. */
class LifetimeTest {
  private World world = new World();

  private Field run(GangSample sample, Level level, Provider provider) {
    return world.run(sample.yaml(level, provider), level, provider);
  }

  @Test
  void anUnservedApiHoldsThePodsAndSaysSo() {
    world.stopServing(Volcano.POD_GROUP);
    run(GangSample.JOB, WORKLOAD, VOLCANO);

    assertThat(world.settle())
        .containsExactly(
            "PodGroupAPIUnavailable: Waiting for podgroups.scheduling.volcano.sh/G, but the cluster does not serve podgroups.scheduling.volcano.sh.");
    assertThat(world.writes).isEmpty();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      no owner          | ownerReferences: null | its controllers do not lead to LeaderWorkerSet w
      a wrong UID       | ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: w, uid: x, controller: true}] | StatefulSet w has another UID than the owner reference
      a made-up owner   | ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: z, uid: x, controller: true}] | StatefulSet z does not exist
      """)
  void aStrayNeitherAltersAGroupNorHoldsUpItsMembers(String story, String owners, String why) {
    run(GangSample.LWS_ORDINAL, REPLICA, COSCHEDULING);
    ObjectNode copy = world.read(Kinds.POD, "w-0").node().deepCopy();
    copy.withObjectProperty("metadata").put("name", "a-0");
    world.create(copy);
    world.edit(
        Kinds.POD,
        "a-0",
        "metadata: {%s, annotations: {leaderworkerset.sigs.k8s.io/size: '99', podmuster.io/min-count: '1'}}"
            .formatted(owners));

    assertThat(world.settle())
        .as(story)
        .containsExactly(
            "OwnerNotVerified: The pod is kept out of podgroups.scheduling.x-k8s.io/G, because "
                + why
                + ".");
    assertThat(world.minimums(COSCHEDULING)).containsExactly(3L, 3L);
    assertThat(world.held()).containsExactly("a-0");
  }

  @Test
  void workersWhoseLeaderWasReplacedMakeNoGroup() {
    run(GangSample.LWS_ORDINAL, ROLE, COSCHEDULING);
    world.edit(Kinds.POD, "w-0", "metadata: {uid: successor, labels: {podmuster.io/gang: null}}");
    world.settle();

    assertThat(world.held()).contains("w-0-1", "w-0-2").doesNotContain("w-1-1");
  }

  @Test
  void aParentWhoseKindIsNotServedLeavesTheGroupToItsChild() {
    run(GangSample.RAY_JOB, WORKLOAD, VOLCANO);
    world.stopServing(Ray.RAY_JOB);

    assertThat(Meta.controller(world.group(VOLCANO)).get("kind").text()).isEqualTo("RayCluster");
  }

  @Test
  void aParentThatCanNoLongerBeReadHoldsNoPod() {
    run(GangSample.RAY_JOB, WORKLOAD, VOLCANO);
    Field group = world.group(VOLCANO);
    world.failToList(Ray.RAY_JOB);

    world.replace(Meta.name(world.all(Kinds.POD).get(0)));

    assertThat(world.settle()).isEmpty();
    assertThat(world.held()).isEmpty();
    assertThat(Meta.uid(world.group(VOLCANO))).isEqualTo(Meta.uid(group));
  }

  @Test
  void aWorkloadThatCanNoLongerBeReadKeepsItsGroupAsItIs() {
    run(GangSample.JOB, WORKLOAD, VOLCANO);
    Field group = world.group(VOLCANO);

    world.failToList(Kinds.JOB);

    assertThat(group.get("spec", "minResources").isPresent()).isTrue();
    assertThat((Object) world.group(VOLCANO).node()).isEqualTo(group.node());
  }

  @Test
  void anOrphanedGroupIsGivenToTheWorkloadThatNowRunsItsPods() {
    Field set = run(GangSample.LWS_ORDINAL, WORKLOAD, VOLCANO);
    world.edit(
        Volcano.POD_GROUP, Meta.name(world.group(VOLCANO)), "metadata: {ownerReferences: null}");

    assertThat(Meta.controller(world.group(VOLCANO)).get("uid").text()).isEqualTo(Meta.uid(set));
  }

  @Test
  void aGroupInALaterFormatIsUsedButNeitherChangedNorRemoved() {
    Field job = run(GangSample.JOB, WORKLOAD, VOLCANO);
    Field later =
        world.edit(
            Volcano.POD_GROUP,
            Meta.name(world.group(VOLCANO)),
            "{metadata: {annotations: {podmuster.io/format: '2'}}, spec: {minMember: 1}}");
    world.addPod(job, 3);
    world.settle();
    assertThat(world.held()).isEmpty();

    world.deleteAll(Kinds.POD);
    assertThat(world.group(VOLCANO).node()).isEqualTo(later.node());
  }

  @Test
  void aTerminatingNativeGroupKeepsItsFinalizerWhileAReleasedPodRuns() {
    Field job = run(GangSample.JOB, WORKLOAD, KUBERNETES);
    Field first = world.group(KUBERNETES);
    world.edit(
        Native.POD_GROUP,
        Meta.name(first),
        "metadata: {finalizers: [example.org/keep, %s]}".formatted(World.PROTECTION));
    world.delete(Native.POD_GROUP, Meta.name(first));
    world.addPod(job, 3);
    assertThat(world.decide(world.keys().get(0)).get(0).patience())
        .as("while the released pods may yet be bound")
        .hasSeconds(30);
    world.edit(Kinds.POD, "w-0", "spec: {nodeName: n}");
    assertThat(world.group(KUBERNETES).get("metadata", "finalizers").items()).hasSize(2);

    List.of("w-0", "w-1", "w-2")
        .forEach(pod -> world.edit(Kinds.POD, pod, "status: {phase: Failed}"));
    assertThat(world.group(KUBERNETES).get("metadata", "finalizers").items())
        .extracting(Field::text)
        .containsExactly("example.org/keep");
    assertThat(world.held()).containsExactly("w-3");
  }

  @Test
  void anImmutableMinimumIsReportedWhilePodsRunAndReplacedOnceNoneDoes() {
    world = new World("v1alpha2");
    run(GangSample.STATEFUL_SET, WORKLOAD, KUBERNETES);
    world.settle();
    Field set = world.edit(Kinds.STATEFUL_SET, "w", "spec: {replicas: 2}");
    assertThat(world.settle())
        .containsExactly(
            "MinimumImmutable: The minimum of podgroups.scheduling.k8s.io/G should now be 2, but stays 3:"
                + " scheduling.k8s.io/v1alpha2 does not allow it to change. A new pod may stay Pending until all pods of the group are recreated.");

    world.deleteAll(Kinds.POD);
    world.addPod(set, 0);
    assertThat(world.minimums(KUBERNETES)).containsExactly(2L);
    assertThat(world.held()).isEmpty();
  }

  @Test
  void aWorkersGroupMadeAheadIsReplacedIfAdmissionGivesTheWorkersAnotherPriority() {
    Field lws =
        world.run(
            GangSample.LWS_ORDINAL
                .yaml(ROLE, KUBERNETES)
                .replace("replicas: 2", "startupPolicy: LeaderReady"),
            ROLE,
            KUBERNETES);
    assertThat(world.minimums(KUBERNETES)).containsExactly(1L, 2L);

    new PlayedOperators(world).addWorkers(lws, world.read(Kinds.POD, "w-0"));
    List.of("w-0-1", "w-0-2")
        .forEach(pod -> world.edit(Kinds.POD, pod, "spec: {priorityClassName: urgent}"));
    world.settle();

    assertThat(world.groups(KUBERNETES))
        .extracting(group -> group.get("spec", "priorityClassName").text())
        .containsExactly("", "urgent");
    assertThat(world.held()).isEmpty();
  }

  @Test
  void aNativeGroupTakesWhatTheStoredTemplateHolds() {
    run(GangSample.STATEFUL_SET, WORKLOAD, KUBERNETES);
    world.decide(world.keys().get(0)).forEach(action -> world.perform(world.keys().get(0), action));
    world.edit(
        Native.WORKLOAD,
        Meta.name(world.all(Native.WORKLOAD).get(0)),
        "spec: {podGroupTemplates: [{name: workload, priority: 7, priorityClassName: old, schedulingConstraints: {topology: [{key: rack}]}, schedulingPolicy: {gang: {minCount: 9}}}]}");

    ObjectNode spec = world.group(KUBERNETES).get("spec").node().deepCopy();

    assertThat(spec.without("workloadRef").toString())
        .isEqualTo(
            "{\"schedulingPolicy\":{\"gang\":{\"minCount\":3}},\"schedulingConstraints\":{\"topology\":[{\"key\":\"rack\"}]}}");
    assertThat(world.all(Native.WORKLOAD).get(0).node().findValue("minCount").asInt()).isEqualTo(3);
  }

  @Test
  void theNinthRoleAndOneAddedLaterStandAlone() {
    String groups =
        IntStream.range(0, 8)
            .mapToObj(
                i ->
                    "{groupName: G_%d, replicas: 1, template: $POD}"
                        .formatted(i)
                        .replace("G_", "g."))
            .collect(Collectors.joining(","));
    world.run(
        "{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: w}, spec: {headGroupSpec: {template: $POD}, workerGroupSpecs: ["
            + groups
            + "]}}",
        ROLE,
        KUBERNETES);
    world.settle();
    assertThat(world.all(Native.WORKLOAD).get(0).get("spec", "podGroupTemplates").items())
        .hasSize(8)
        .allMatch(template -> Names.isDnsLabel(template.get("name").text()));

    Field ray =
        world.edit(
            Ray.RAY_CLUSTER,
            "w",
            GangSample.expand(
                "spec: {workerGroupSpecs: [{groupName: late, replicas: 1, template: $POD}]}",
                ROLE,
                KUBERNETES));
    world.create(
        PlayedOperators.pod(
            ray,
            "late",
            ray.get("spec", "workerGroupSpecs").item(0).get("template"),
            Map.of("ray.io/group", "late")));
    world.settle();

    assertThat(world.groups(KUBERNETES))
        .hasSize(10)
        .filteredOn(group -> group.get("spec", "workloadRef").isAbsent())
        .hasSize(2);
    assertThat(world.held()).isEmpty();
  }

  @Test
  void volcanoGetsTheQueueAndPriorityClass() {
    run(GangSample.TRAIN_JOB, WORKLOAD, VOLCANO);
    world.edit(
        Trainer.TRAIN_JOB,
        "w",
        "metadata: {annotations: {scheduling.volcano.sh/queue-name: research}}");
    world
        .all(Kinds.POD)
        .forEach(pod -> world.edit(Kinds.POD, Meta.name(pod), "spec: {priorityClassName: urgent}"));

    assertThat(world.group(VOLCANO).get("spec").node().toString())
        .isEqualTo(
            "{\"minMember\":3,\"minResources\":{\"cpu\":\"30m\"},\"queue\":\"research\",\"priorityClassName\":\"urgent\"}");
  }

  @Test
  void coschedulingIsWokenWhenSeveralPodsJoinAGroupThatPartlyRuns() {
    Field set = run(GangSample.STATEFUL_SET, WORKLOAD, COSCHEDULING);
    assertThat(world.group(COSCHEDULING).annotation("podmuster.io/woken-for").isAbsent()).isTrue();
    world.edit(Kinds.POD, "w-0", "spec: {nodeName: n}");
    world.delete(Kinds.POD, "w-2");

    Field last = world.addPod(set, 2);

    assertThat(world.group(COSCHEDULING).annotation("podmuster.io/woken-for").text())
        .isEqualTo(Meta.uid(last));
  }

  @Test
  void oneDecisionReleasesOneBatch() {
    world.run(GangSample.JOB.yaml(WORKLOAD, VOLCANO).replace(": 3", ": 100"), WORKLOAD, VOLCANO);
    GroupKey key = world.keys().get(0);
    world.decide(key).forEach(action -> world.perform(key, action));

    assertThat(world.decide(key)).hasSize(Decider.BATCH).allMatch(Action.Release.class::isInstance);
  }
}
