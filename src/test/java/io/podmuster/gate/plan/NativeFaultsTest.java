package io.podmuster.gate.plan;

import static io.podmuster.model.Level.EXISTING;
import static io.podmuster.model.Level.REPLICA;
import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Provider.KUBERNETES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Level;
import io.podmuster.schedulers.kubernetes.Native;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Provider;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What only Kubernetes' own PodGroups can get wrong, and who is told. */
class NativeFaultsTest {
  private static final String DROPPED =
      "SchedulingGroupDropped: The API server dropped spec.schedulingGroup, so the pods can never join podgroups.scheduling.k8s.io/G and stay held."
          + " Recreate the pods once the API server runs with the feature gate GenericWorkload (Kubernetes 1.36 or later), or name another gang scheduler in spec.schedulerName.";

  private World world = new World();

  private Field run(GangSample sample, Level level) {
    return world.run(sample.yaml(level, KUBERNETES), level, KUBERNETES);
  }

  private void dropLinks() {
    world
        .all(Kinds.POD)
        .forEach(pod -> world.edit(Kinds.POD, Meta.name(pod), "spec: {schedulingGroup: null}"));
  }

  private void createTheirs(String policy) {
    world.create(
        Fixtures.tree(
            "{apiVersion: scheduling.k8s.io/v1beta1, kind: PodGroup, metadata: {name: theirs}, spec: {schedulingPolicy: %s}}"
                .formatted(policy)));
  }

  private List<String> told(Reason reason) {
    return world.keys().stream()
        .flatMap(key -> world.decide(key).stream())
        .filter(Action.Notice.class::isInstance)
        .map(Action.Notice.class::cast)
        .filter(notice -> notice.reason() == reason)
        .flatMap(notice -> notice.about().stream())
        .map(object -> object.get("kind").text() + "/" + Meta.name(object))
        .toList();
  }

  @ParameterizedTest
  @EnumSource(GangSample.class)
  void aPodWithoutItsLinkIsNeverReleased(GangSample sample) {
    for (Level level : Level.values()) {
      world = new World();
      createTheirs("{gang: {minCount: 2}}");
      run(sample, level);
      dropLinks();

      assertThat(world.settle()).as("at level %s", level).containsExactly(DROPPED);
      assertThat(world.held()).hasSameSizeAs(world.all(Kinds.POD)).isNotEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"WORKLOAD", "EXISTING"})
  void enablingTheApiAloneIsNotOfferedAsTheCure(Level level) {
    world.stopServing(Native.POD_GROUP);
    run(GangSample.JOB, level);
    dropLinks();

    assertThat(world.settle()).containsExactly(DROPPED);
    assertThat(told(Reason.LINK_DROPPED)).containsExactly("Pod/w-0", "Pod/w-1", "Pod/w-2", "Job/w");
  }

  @Test
  void aPodOfAGroupThatLwsMakesIsHeldToo() {
    createTheirs("{gang: {minCount: 2}}");
    world.create(
        Fixtures.tree(
            """
            apiVersion: v1
            kind: Pod
            metadata:
              name: w-0
              labels: {leaderworkerset.sigs.k8s.io/name: w, leaderworkerset.sigs.k8s.io/worker-index: '0', leaderworkerset.sigs.k8s.io/group-index: '0'}
              annotations: {%s: replica, leaderworkerset.sigs.k8s.io/size: '2'}
              ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: w, uid: x, controller: true}]
            spec: {schedulingGroup: {podGroupName: theirs}, containers: [{name: main, image: app}]}
            """
                .formatted(LwsKeys.WORKLOAD_AWARE_SCHEDULING)));
    dropLinks();

    assertThat(world.settle()).containsExactly(DROPPED);
    assertThat(world.held()).containsExactly("w-0");
  }

  @Test
  void podsThatAreRecreatedWithTheirLinkAreReleasedPastAnyNumberWithout() {
    Field job =
        world.run(
            GangSample.JOB.yaml(WORKLOAD, KUBERNETES).replace(": 3", ": 100"),
            WORKLOAD,
            KUBERNETES);
    dropLinks();
    world.delete(Kinds.POD, "w-99");
    world.addPod(job, 99);

    assertThat(world.settle()).containsExactly(DROPPED);
    assertThat(world.held()).hasSize(99).doesNotContain("w-99");
  }

  @Test
  void aJobWhoseControllerChoseABasicGroupIsToldAfterItsPodsAreReleased() {
    createTheirs("{basic: {}}");
    runInTheirs(WORKLOAD, 3);

    assertThat(world.settle())
        .containsExactly(
            "PodGroupNotAGang: The pods ask for a gang, but their controller put them into podgroups.scheduling.k8s.io/G, whose policy is basic, so they start one by one."
                + " Recreate the workload with a gang policy (in a Job, spec.scheduling.schedulingPolicy.gang) in place of the label podmuster.io/gang.");
    assertThat(world.held()).isEmpty();
    assertThat(told(Reason.NOT_A_GANG))
        .containsExactlyInAnyOrder("Pod/w-0", "Pod/w-1", "Pod/w-2", "Job/w");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      the group is a gang         | {gang: {minCount: 3}} | WORKLOAD | 3
      the user named the group    | {basic: {}}           | EXISTING | 3
      the pod has none to wait for | {basic: {}}          | WORKLOAD | 1
      """)
  void nothingIsSaidWhereNoGangIsLost(String story, String policy, Level level, int pods) {
    createTheirs(policy);
    runInTheirs(level, pods);

    assertThat(world.settle()).as(story).isEmpty();
    assertThat(world.held()).isEmpty();
  }

  private void runInTheirs(Level level, int pods) {
    world.run(
        GangSample.JOB
            .yaml(EXISTING, KUBERNETES)
            .replace("\"existing\"", "\"" + level + "\"")
            .replace(": 3", ": " + pods),
        level,
        KUBERNETES);
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource({
    "KUBERNETES, v1beta1, true",
    "KUBERNETES, v1alpha2, false",
    "VOLCANO, v1beta1, false"
  })
  void aWorkloadLearnsWhichPodBlocksItsGang(Provider provider, String version, boolean blocks) {
    world = new World(version);
    world.run(GangSample.LWS_ORDINAL.yaml(REPLICA, provider), REPLICA, provider);
    ObjectNode copy = world.read(Kinds.POD, "w-0").node().deepCopy();
    copy.withObjectProperty("metadata").put("name", "a-0");
    world.create(copy);
    world.edit(Kinds.POD, "a-0", "metadata: {ownerReferences: null}");

    List<String> notices = world.settle();

    assertThat(world.held()).containsExactly("a-0");
    assertThat(told(Reason.BLOCKED)).isEqualTo(blocks ? List.of("LeaderWorkerSet/w") : List.of());
    assertThat(notices)
        .filteredOn(
            ("PodGroupBlocked: The scheduler starts no pod of podgroups.scheduling.k8s.io/G while it has a held pod that is not this workload's."
                    + " Run: kubectl delete pod -n "
                    + Fixtures.NAMESPACE
                    + " a-0")
                ::equals)
        .hasSize(blocks ? 1 : 0);
  }
}
