package io.podmuster.gate.plan;

import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Provider.VOLCANO;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.rules.Finding;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.schedulers.volcano.VolcanoQueue;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The label loses nothing that Volcano would have honoured without it. */
class VolcanoRequestsTest {
  private static final String IN_RACK = "volcano.sh/network-topology-highest-tier: '1'";
  private static final String NAMESPACE =
      "{apiVersion: v1, kind: Namespace, metadata: {name: team-a, annotations: {scheduling.volcano.sh/queue-name: small}}}";

  private final World world = new World();

  private void annotate(String role, String annotations) {
    for (String pod : world.podsOf(role)) {
      world.edit(Kinds.POD, pod, "metadata: {annotations: {%s}}".formatted(annotations));
    }
  }

  @Test
  void theGroupGetsWhatThePodsAndTheirOwnerAskAndLosesWhatTheyNoLongerDo() {
    world.run(GangSample.JOB.yaml(WORKLOAD, VOLCANO), WORKLOAD, VOLCANO);
    world.edit(
        Kinds.JOB, "w", "metadata: {annotations: {volcano.sh/sla-waiting-time: 1h, other: x}}");
    annotate(
        "main",
        IN_RACK
            + ", volcano.sh/preemptable: 'true', volcano.sh/jdb-max-unavailable: '1', volcano.sh/revocable-zone: '*'");
    world.edit(Kinds.POD, "w-0", "metadata: {labels: {volcano.sh/cooldown-time: 10m}}");

    Field group = world.group(VOLCANO);
    assertThat(volcanoKeys(group))
        .containsExactlyInAnyOrder(
            "sla-waiting-time=1h", "preemptable=true", "jdb-max-unavailable=1", "revocable-zone=*");
    assertThat(group.label("volcano.sh/cooldown-time").text()).isEqualTo("10m");
    assertThat(group.get("spec", "networkTopology").node().toString())
        .isEqualTo("{\"mode\":\"hard\",\"highestTierAllowed\":1}");

    world.edit(
        Volcano.POD_GROUP,
        Meta.name(group),
        "metadata: {annotations: {volcano.sh/job-allocated-hypernode: a}}");
    annotate(
        "main",
        "volcano.sh/network-topology-highest-tier: null, volcano.sh/network-topology-mode: Soft, volcano.sh/preemptable: null");
    assertThat(volcanoKeys(world.group(VOLCANO)))
        .contains("job-allocated-hypernode=a")
        .doesNotContain("preemptable=true");
    assertThat(world.group(VOLCANO).get("spec", "networkTopology").node().toString())
        .isEqualTo("{\"mode\":\"soft\"}");
  }

  @Test
  void aTopologyThatOneRoleAsksForBindsOnlyThatRole() {
    world.run(GangSample.RAY_CLUSTER.yaml(WORKLOAD, VOLCANO), WORKLOAD, VOLCANO);
    annotate("gpu", IN_RACK);

    Field spec = world.group(VOLCANO).get("spec");

    assertThat(spec.get("networkTopology").isAbsent()).isTrue();
    assertThat(spec.get("subGroupPolicy").items())
        .extracting(
            policy ->
                "%s %s %s"
                    .formatted(
                        policy.get("name").text(),
                        policy.get("subGroupSize").node(),
                        policy.get("networkTopology").node()))
        .containsExactly("gpu 2 {\"mode\":\"hard\",\"highestTierAllowed\":1}");
  }

  @ParameterizedTest(name = "a workload that names \"{0}\" is in {1}")
  @CsvSource({"'', small", "default, small", "own, own"})
  void rulesAndControllerAgreeOnTheQueue(String named, String queue) {
    ObjectNode job = Fixtures.tree(GangSample.JOB.yaml(WORKLOAD, VOLCANO));
    job.withObject("/metadata/annotations").put(VolcanoQueue.ANNOTATION, named);

    world.run(NAMESPACE + "\n---\n" + job, WORKLOAD, VOLCANO);

    assertThat(world.group(VOLCANO).get("spec", "queue").text()).isEqualTo(queue);
    assertThat(
            Fixtures.findings(
                NAMESPACE
                    + "\n---\n{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: default}}\n---\n"
                    + job))
        .singleElement()
        .matches(finding -> finding.message().contains('"' + queue + '"'));
  }

  @Test
  void aNamespacesQueueSatisfiesQueueRequired() {
    String job =
        GangSample.JOB
            .yaml(WORKLOAD, VOLCANO)
            .replace("\"requests\":{\"cpu\":\"10m\"}", "\"limits\":{\"nvidia.com/gpu\":1}");
    String required = "queue: {required: true}";

    assertThat(Fixtures.findings(job, required))
        .extracting(Finding::rule)
        .containsExactly("queue.required");
    assertThat(Fixtures.findings(NAMESPACE + "\n---\n" + job, required)).isEmpty();
  }

  @ParameterizedTest(name = "placed {0}: {1}")
  @CsvSource({"false, small", "true, default"})
  void aReleasedGroupMovesToItsQueueUnlessItRuns(boolean placed, String queue) {
    world.run(GangSample.JOB.yaml(WORKLOAD, VOLCANO), WORKLOAD, VOLCANO);
    String uid = Meta.uid(world.group(VOLCANO));
    if (placed) {
      world.place();
    }

    world.create(Fixtures.tree(NAMESPACE));

    assertThat(world.group(VOLCANO).get("spec", "queue").text()).isEqualTo(queue);
    assertThat(Meta.uid(world.group(VOLCANO))).isEqualTo(uid);
  }

  private static List<String> volcanoKeys(Field group) {
    return group.get("metadata", "annotations").entries().entrySet().stream()
        .filter(entry -> entry.getKey().startsWith("volcano.sh/"))
        .map(
            entry ->
                entry.getKey().substring("volcano.sh/".length()) + "=" + entry.getValue().text())
        .toList();
  }
}
