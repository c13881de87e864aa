package io.podmuster.gate.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Level;
import io.podmuster.rules.Finding;
import io.podmuster.schedulers.kubernetes.Native;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.PlayedOperators;
import io.podmuster.testing.Provider;
import org.junit.jupiter.api.Test;

class TopologyTest {
  private static final String RACK =
      "\"annotations\":{\"podmuster.io/topology\":\"rack\"},\"labels\":";
  private static final String NODES =
      """
      {apiVersion: v1, kind: Node, metadata: {name: n, labels: {rack: a}}, status: {allocatable: {cpu: 20m}}}
      ---
      {apiVersion: v1, kind: Node, metadata: {name: other, labels: {rack: b}}, status: {allocatable: {cpu: 20m}}}
      ---
      """;

  private final World world = new World();

  private static String job(Provider provider) {
    return GangSample.JOB.yaml(Level.WORKLOAD, provider).replace("\"labels\":", RACK);
  }

  private Field run(String yaml, Provider provider) {
    new PlayedOperators(world).run(yaml);
    return world.group(provider).get("spec");
  }

  @Test
  void volcanoGetsTheTierOfThatName() {
    assertThat(run(job(Provider.VOLCANO), Provider.VOLCANO).get("networkTopology").node())
        .isEqualTo(Fixtures.tree("{mode: hard, highestTierName: rack}"));
  }

  @Test
  void aPreferenceIsSoft() {
    assertThat(
            run(
                    job(Provider.VOLCANO).replace("io/topology", "io/preferred-topology"),
                    Provider.VOLCANO)
                .get("networkTopology")
                .node())
        .isEqualTo(Fixtures.tree("{mode: soft}"));
  }

  @Test
  void aRoleThatAsksAloneGetsASubgroup() {
    Field spec =
        run(
            GangSample.JOB_SET
                .yaml(Level.WORKLOAD, Provider.VOLCANO)
                .replaceFirst("(?s)(name: node.*?)\"labels\":", "$1" + RACK),
            Provider.VOLCANO);

    assertThat(spec.get("networkTopology").isAbsent()).isTrue();
    assertThat(
            spec.get("subGroupPolicy")
                .named("node")
                .orElseThrow()
                .get("networkTopology", "highestTierName")
                .text())
        .isEqualTo("rack");
  }

  @Test
  void aPodThatKueuePlacesGetsNoSecondConstraint() {
    String both =
        job(Provider.VOLCANO)
            .replace("\"rack\"}", "\"rack\",\"kueue.x-k8s.io/podset-required-topology\":\"rack\"}");

    assertThat(run(both, Provider.VOLCANO).get("networkTopology").isAbsent()).isTrue();
  }

  @Test
  void theNativeGroupGetsTheKeyAndItsLossIsReported() {
    assertThat(
            run(job(Provider.KUBERNETES), Provider.KUBERNETES).get("schedulingConstraints").node())
        .isEqualTo(Fixtures.tree("topology: [{key: rack}]"));
    assertThat(world.settle()).isEmpty();

    world.edit(
        Native.POD_GROUP,
        Meta.name(world.group(Provider.KUBERNETES)),
        "spec: {schedulingConstraints: null}");

    assertThat(world.settle())
        .singleElement()
        .asString()
        .contains("TopologyAwareWorkloadScheduling");
  }

  @Test
  void aGroupThatWasPlacedAcrossDomainsIsReported() {
    Fixtures.documents(NODES).forEach(node -> world.create(node.node()));
    run(job(Provider.COSCHEDULING), Provider.COSCHEDULING);
    world.place();
    assertThat(world.settle()).isEmpty();

    world.edit(Kinds.POD, "w-2", "spec: {nodeName: other}");

    assertThat(world.settle())
        .singleElement()
        .asString()
        .contains("should share one value of rack, and are in 2: a, b");
  }

  @Test
  void theFitRulesKnowWhetherADomainIsLargeEnoughWhereTheSchedulerWillKeepToIt() {
    assertThat(Fixtures.findings(NODES + job(Provider.VOLCANO)))
        .extracting(Finding::message)
        .containsExactly(
            "The gang needs 30m cpu within one domain of rack; the best can hold 20m.");
    assertThat(Fixtures.findings(NODES.replace("rack", "row") + job(Provider.VOLCANO)))
        .extracting(Finding::message)
        .containsExactly(
            "The gang must stay within one domain of \"rack\", and no node has that label.");
    assertThat(Fixtures.findings(NODES + job(Provider.COSCHEDULING)))
        .extracting(Finding::rule)
        .containsExactly("gang.topology-ignored");
  }

  @Test
  void volcanoWouldIgnoreATierThatNoHyperNodeHas() {
    String tier =
        "{apiVersion: topology.volcano.sh/v1alpha1, kind: HyperNode, metadata: {name: h}, spec: {tier: 1, tierName: %s}}\n---\n";

    assertThat(Fixtures.findings(tier.formatted("rack") + job(Provider.VOLCANO))).isEmpty();
    assertThat(Fixtures.findings(tier.formatted("block") + job(Provider.VOLCANO)))
        .extracting(Finding::rule)
        .containsExactly("gang.topology-ignored");
  }

  @Test
  void aReplacementUnderANewDefaultSchedulerDoesNotWaitForTheRunningGang() {
    run(GangSample.JOB.yaml(Level.WORKLOAD, Provider.COSCHEDULING), Provider.COSCHEDULING);
    world.place();
    world.settle();

    world.delete(Kinds.POD, "w-2");
    world.addPod(
        world.edit(Kinds.JOB, "w", "spec: {template: {spec: {schedulerName: volcano}}}"), 2);

    assertThat(world.minimums(Provider.VOLCANO)).containsExactly(1L);
  }
}
