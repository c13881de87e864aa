package io.podmuster.gate.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.rules.Finding;
import io.podmuster.schedulers.kai.Kai;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Known;
import io.podmuster.testing.PlayedOperators;
import io.podmuster.testing.Provider;
import io.podmuster.testing.Yamls;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class KaiGroupsTest {
  private static final String LABELS = "\"labels\":{";
  private static final String TOPOLOGY =
      "{apiVersion: kai.scheduler/v1alpha1, kind: Topology, metadata: {name: dc}, spec: {levels: [{nodeLabel: block}, {nodeLabel: rack}]}}";

  private final World world = new World();

  private static String yaml(GangSample sample) {
    return sample.yaml(Level.WORKLOAD, Provider.KAI);
  }

  private static String annotated(String yaml, String annotations) {
    return yaml.replace(LABELS, "\"annotations\":{" + annotations + "}," + LABELS);
  }

  private Field run(String yaml) {
    new PlayedOperators(world).run(yaml);
    return world.group(Provider.KAI);
  }

  private Map<String, Long> subGroups() {
    Map<String, Long> minimums = new HashMap<>();
    world
        .group(Provider.KAI)
        .get("spec", "subGroups")
        .items()
        .forEach(each -> minimums.put(each.get("name").text(), each.get("minMember").numberOr(-1)));
    return minimums;
  }

  @Test
  void aJobGetsOneGroupThatKaiNeitherReplacesNorEvicts() {
    Field group = run(yaml(GangSample.JOB));

    assertThat(group.get("spec").node())
        .hasToString(
            "{\"minMember\":3,\"priorityClassName\":\"train\",\"queue\":\"default-queue\",\"stalenessGracePeriod\":\"-1s\"}");
    assertThat(world.all(Kinds.POD))
        .allMatch(
            pod ->
                pod.annotation("kai.scheduler/skip-podgrouper").is("true")
                    && pod.annotation("pod-group-name").is(Meta.name(group)));
  }

  /** KAI keeps its groups by name alone, and would take both for one. */
  @Test
  void namesakesInTwoNamespacesGetGroupsOfDifferentNames() {
    Field pod =
        Fixtures.object(
            "{apiVersion: v1, kind: Pod, metadata: {name: p, labels: {podmuster.io/gang: workload, podmuster.io/gang-name: g}}}");
    Membership member = Known.REGISTRY.membership(pod).orElseThrow();

    assertThat(member.under(Kai.SCHEDULER, "a").groupName(Level.WORKLOAD))
        .isNotEqualTo(member.under(Kai.SCHEDULER, "b").groupName(Level.WORKLOAD));
    assertThat(member.under(Volcano.SCHEDULER, "a").groupName(Level.WORKLOAD))
        .isEqualTo(member.groupName(Level.WORKLOAD));
  }

  @ParameterizedTest
  @EnumSource(GangSample.class)
  void everyPodIsInASubgroupOfItsGroupAndTheMinimumsAddUp(GangSample sample) {
    new PlayedOperators(world).run(yaml(sample));
    world.settle();

    for (Field group : world.groups(Provider.KAI)) {
      List<Field> leaves = group.get("spec", "subGroups").items();
      assertThat(
              Lists.filter(
                  world.all(Kinds.POD),
                  pod -> pod.annotation("pod-group-name").is(Meta.name(group))))
          .extracting(pod -> pod.label("kai.scheduler/subgroup-name").text())
          .isSubsetOf(
              leaves.isEmpty() ? List.of("") : Lists.map(leaves, leaf -> leaf.get("name").text()));
      if (!leaves.isEmpty()) {
        assertThat(Lists.sum(leaves, leaf -> leaf.get("minMember").numberOr(0)))
            .isEqualTo(group.get("spec", "minMember").numberOr(0));
      }
    }
  }

  @Test
  void aMinCountIsFilledFromTheHeadOn() {
    run(annotated(yaml(GangSample.MPI_JOB), "\"podmuster.io/min-count\":\"2\""));

    assertThat(subGroups()).isEqualTo(Map.of("launcher", 1L, "worker", 1L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      "kai.scheduler/queue":"a","project":"p"            | queue             | a
      "project":"p"                                      | queue             | p
      "project":"p","kai.scheduler/node-pool":"x"        | queue             | p-x
      "priorityClassName":"build"                        | priorityClassName | build
      "kai.scheduler/preemptibility":"non-preemptible"   | preemptibility    | non-preemptible
      "kai.scheduler/preemptibility":"never"             | preemptibility    | ''
      """)
  void theLabelsOfKaiReachTheGroup(String labels, String field, String value) {
    world.load(
        "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: build}, value: 100}");
    Field group = run(yaml(GangSample.JOB).replace(LABELS, LABELS + labels + ","));

    assertThat(group.get("spec", field).text()).isEqualTo(value);
    assertThat(group.label("kai.scheduler/node-pool").text())
        .isEqualTo(labels.contains("node-pool") ? "x" : "");
  }

  @ParameterizedTest
  @CsvSource({"5m, 5m", "soon, -1s"})
  void theUserMayAskForEviction(String asked, String stored) {
    Field group =
        run(
            annotated(
                yaml(GangSample.JOB),
                "\"kai.scheduler/staleness-grace-period\":\"" + asked + "\""));

    assertThat(group.get("spec", "stalenessGracePeriod").text()).isEqualTo(stored);
  }

  @Test
  void underAnOlderKaiARunningGroupNeverWaitsForMoreThanItHas() {
    world.edit(
        Kai.POD_GROUP,
        Meta.name(run(yaml(GangSample.MPI_JOB))),
        "spec: {stalenessGracePeriod: null}");
    assertThat(subGroups()).isEqualTo(Map.of("launcher", 1L, "worker", 2L));
    world.place();
    world.replace(world.podsOf("worker")[0]);

    assertThat(subGroups()).isEqualTo(Map.of("launcher", 1L, "worker", 1L));
    world.place();
    assertThat(subGroups()).isEqualTo(Map.of("launcher", 1L, "worker", 2L));
  }

  @Test
  void aPodGrouperThatOverwritesTheGroupIsReported() {
    run(yaml(GangSample.JOB));
    world.edit(Kinds.POD, "w-1", "metadata: {annotations: {pod-group-name: pg-w}}");

    assertThat(world.settle())
        .singleElement()
        .asString()
        .contains("PodGroupOverwritten", "Upgrade KAI to 0.15");
  }

  @Test
  void theTopologyThatHasTheLabelIsNamed() {
    world.load(TOPOLOGY);
    Field group =
        run(
            annotated(
                yaml(GangSample.JOB),
                "\"podmuster.io/topology\":\"block\",\"podmuster.io/preferred-topology\":\"rack\""));

    assertThat(group.get("spec", "topologyConstraint").node())
        .isEqualTo(
            Fixtures.tree(
                "{topology: dc, requiredTopologyLevel: block, preferredTopologyLevel: rack}"));
  }

  @Test
  void aLabelThatNoTopologyHasIsWarnedOfAndStrandsNoPod() {
    String job = annotated(yaml(GangSample.JOB), "\"podmuster.io/topology\":\"row\"");
    world.load(TOPOLOGY);

    assertThat(run(job).get("spec", "topologyConstraint").isAbsent()).isTrue();
    assertThat(Fixtures.findings(TOPOLOGY + "\n---\n" + job))
        .extracting(Finding::rule)
        .containsExactly("gang.topology-ignored");
  }

  @Test
  void theAnnotationsOfKaiWin() {
    world.load(TOPOLOGY);
    Field group =
        run(
            annotated(
                yaml(GangSample.JOB),
                "\"podmuster.io/topology\":\"block\",\"kai.scheduler/topology\":\"own\",\"kai.scheduler/topology-required-placement\":\"zone\""));

    assertThat(group.get("spec", "topologyConstraint").node())
        .isEqualTo(Fixtures.tree("{topology: own, requiredTopologyLevel: zone}"));
  }

  @Test
  void aRoleThatIsLeftToKaiWouldBeStranded() {
    assertThat(
            Fixtures.findings(yaml(GangSample.JOB_SET).replaceFirst("podmuster.io/gang", "other")))
        .anyMatch(
            finding ->
                finding.denies()
                    && finding.message().startsWith("KAI will put the pods of driver"));
  }

  @Test
  void aPreferenceOfOneRoleLeavesTheGangsDomainWhole() {
    world.load(TOPOLOGY);
    Field group =
        run(
            annotated(yaml(GangSample.MPI_JOB), "\"podmuster.io/topology\":\"block\"")
                .replaceFirst(
                    "\"block\"", "\"block\",\"podmuster.io/preferred-topology\":\"rack\""));

    assertThat(group.get("spec", "topologyConstraint").node())
        .isEqualTo(Fixtures.tree("{topology: dc, requiredTopologyLevel: block}"));
  }

  @Test
  void raysOwnPriorityLabelComesFirst() {
    world.load(
        "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: inference}, value: 125}");

    assertThat(
            run(yaml(GangSample.RAY_CLUSTER)
                    .replace(
                        "{name: w}", "{name: w, labels: {ray.io/priority-class-name: inference}}"))
                .get("spec", "priorityClassName")
                .text())
        .isEqualTo("inference");
  }

  @Test
  void segmentsAreNotDroppedInSilence() {
    assertThat(
            Fixtures.findings(
                annotated(yaml(GangSample.JOB), "\"kai.scheduler/segment-size\":\"2\"")))
        .extracting(Finding::rule)
        .containsExactly("gang.topology-ignored");
  }

  @Test
  void aDefaultGangIsNotSentToAQueueThatIsMissing() {
    String cluster =
        Yamls.namespace("podmuster.io/default-gang: enabled")
            + Yamls.object("scheduling.run.ai/v2", "Queue", "name: other", "spec: {}");
    String set =
        Yamls.lws(1, 2, "", Yamls.container(""))
            .replace("name: serve", "name: serve, labels: {project: llama}");

    assertThat(Fixtures.findings(cluster + set, "gang: {defaultScheduler: kai-scheduler}"))
        .extracting(Finding::rule)
        .containsExactly("gang.default-skipped");
  }
}
