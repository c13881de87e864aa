package io.podmuster.gate.plan;

import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Provider.VOLCANO;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Provider;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Groups of an earlier build, which have no record of their start, and its pods, which have no
 * task.
 */
class EarlierGroupsTest {
  private final World world = new World();

  /** Takes the settled group and its pods back to what that build stored. */
  private Field asMadeEarlier(Provider provider, long minimum) {
    Field group = world.group(provider);
    world
        .all(Kinds.POD)
        .forEach(
            pod ->
                world.edit(
                    Kinds.POD,
                    Meta.name(pod),
                    "metadata: {annotations: {volcano.sh/task-spec: null}}"));
    Field earlier =
        world.edit(
            provider.podGroupKind(),
            Meta.name(group),
            """
        metadata: {annotations: {podmuster.io/role-sizes: null, podmuster.io/started: null}}
        spec: {minMember: %d, minResources: {cpu: %1$d0m}, minTaskMember: null, subGroupPolicy: null}
        """
                .formatted(minimum));
    world.writes.clear();
    return earlier;
  }

  @ParameterizedTest
  @EnumSource(names = {"VOLCANO", "COSCHEDULING"})
  void aMinimumThatFollowedAScaleUpComesDownSoThatTheHeadReturns(Provider provider) {
    world.run(
        GangSample.RAY_CLUSTER.yaml(WORKLOAD, provider).replace("replicas: 2", "replicas: 5"),
        WORKLOAD,
        provider);
    Field earlier = asMadeEarlier(provider, 6);
    world.place(Arrays.copyOf(world.podsOf("gpu"), 3));

    Field group = world.group(provider);

    assertThat(Meta.uid(group)).isEqualTo(Meta.uid(earlier));
    assertThat(group.get("spec", "minMember").numberOr(0)).isEqualTo(4);
    assertThat(group.get("spec", "minResources", "cpu").text()).isEqualTo("40m");
    assertThat(group.get("spec", "minTaskMember").isAbsent()).as("no pod has a task").isTrue();
    assertThat(world.writes).hasSize(1).allMatch(Action.Patch.class::isInstance);
  }

  @Test
  void aRoleGetsItsMinimumAsItsPodsAreReplaced() {
    world.run(GangSample.RAY_CLUSTER.yaml(WORKLOAD, VOLCANO), WORKLOAD, VOLCANO);
    asMadeEarlier(VOLCANO, 3);
    world.place();
    world.settle();

    world.replace(world.podsOf("gpu")[0]);

    assertThat(world.group(VOLCANO).get("spec", "minTaskMember").node().toString())
        .isEqualTo("{\"gpu\":1}");
    assertThat(world.minimums(VOLCANO)).containsExactly(3L);
  }

  @Test
  void aGangThatStillWaitsStaysWhole() {
    world.run(GangSample.JOB.yaml(WORKLOAD, VOLCANO), WORKLOAD, VOLCANO);
    asMadeEarlier(VOLCANO, 3);

    assertThat(world.minimums(VOLCANO)).containsExactly(3L);
  }

  @Test
  void theGroupOfAWorkloadThatEndedGoes() {
    world.run(GangSample.JOB.yaml(WORKLOAD, VOLCANO), WORKLOAD, VOLCANO);
    asMadeEarlier(VOLCANO, 3);

    world.finish("Failed", "w-0", "w-1", "w-2");

    assertThat(world.minimums(VOLCANO)).isEmpty();
  }

  @Test
  void anAddedGroupOfOnePodThatFindsNoRoomIsNotWaitedFor() {
    world.run(
        GangSample.RAY_CLUSTER.yaml(WORKLOAD, VOLCANO).replace("replicas: 2", "replicas: 1"),
        WORKLOAD,
        VOLCANO);
    asMadeEarlier(VOLCANO, 2);

    world.place(world.podsOf("head"));

    assertThat(world.minimums(VOLCANO)).containsExactly(1L);
  }

  @Test
  void aHardTopologyIsSoftUntilThePodsThatRanWithoutItAreGone() {
    world.run(GangSample.JOB.yaml(WORKLOAD, VOLCANO), WORKLOAD, VOLCANO);
    asMadeEarlier(VOLCANO, 3);
    world.place();
    for (String pod : world.podsOf("main")) {
      world.edit(
          Kinds.POD,
          pod,
          "metadata: {annotations: {volcano.sh/network-topology-highest-tier: '1'}}");
    }
    assertThat(world.group(VOLCANO).get("spec", "networkTopology", "mode").text())
        .isEqualTo("soft");

    Stream.of(world.podsOf("main")).forEach(world::replace);
    assertThat(world.group(VOLCANO).get("spec", "networkTopology", "mode").text())
        .isEqualTo("hard");

    world.place();
    assertThat(world.group(VOLCANO).get("spec", "networkTopology", "mode").text())
        .isEqualTo("hard");
  }
}
