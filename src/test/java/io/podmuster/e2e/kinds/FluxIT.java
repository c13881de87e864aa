package io.podmuster.e2e.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Field;
import io.podmuster.kinds.flux.Flux;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The test plays the Flux operator: it makes the Job, freezes the ceiling and copies the size. */
class FluxIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final String MINI_CLUSTER =
      """
      apiVersion: flux-framework.org/v1alpha2
      kind: MiniCluster
      metadata: {name: sim}
      spec:
        size: SIZE
        maxSize: 6
        pod: {schedulerName: scheduler-plugins-scheduler, labels: {podmuster.io/gang: workload}}
        containers: [{image: solver}]
      """;

  @Test
  void growsAndShrinksInOneGroupAndStopsAtTheCeiling() {
    operate(2);
    awaitRanks(2);
    JsonNode group = onlyGroup(2);
    assertThat(group.at("/metadata/ownerReferences/0/kind").asText()).isEqualTo("MiniCluster");

    resize(6);
    awaitRanks(6);
    resize(3);
    awaitRanks(3);

    assertThat(onlyGroup(2).at("/metadata/uid")).isEqualTo(group.at("/metadata/uid"));
    for (Answer refused :
        List.of(scale(7), e2e.api().tryPatch(Flux.MINI_CLUSTER, "sim", "{spec: {size: 7}}"))) {
      assertThat(refused.message()).contains("flux.size-out-of-range", "spec.size", "ceiling of 6");
    }
    assertThat(e2e.api().tryPatch(Flux.MINI_CLUSTER, "sim", "{spec: {maxSize: 9}}").message())
        .contains("spec.maxSize", "ceiling of 6");
    assertThat(scale(0).message()).contains("The size is 0");
  }

  @Test
  void theMinimumFollowsAShrinkBelowTheQuorumAndComesBack() {
    operate(4);
    awaitRanks(4);
    onlyGroup(4);

    resize(2);
    onlyGroup(2);
    resize(6);
    awaitRanks(6);

    onlyGroup(4);
  }

  @Test
  void anEnsembleIsDefaultedAndABadRuleRefused() {
    String ensemble =
        """
        apiVersion: ensemble.flux-framework.org/v1alpha1
        kind: Ensemble
        metadata: {name: sweep}
        spec:
          members:
            - minicluster: {spec: {size: 3, containers: [{image: solver}]}}
              ensemble: |
                jobs: [{name: sim, command: solve}]  # kept
                rules: [{trigger: metric, name: mean.sim-pending, when: "< 1", action: {name: shrink, repetitions: 2}}]
        """;

    Answer accepted = e2e.api().dryRun(ensemble);
    Answer refused = e2e.api().dryRun(ensemble.replace("< 1", "== 1"));

    assertThat(accepted.succeeded().at("/spec/members/0/ensemble").asText())
        .startsWith("logging:\n  heartbeat: 60\njobs: [{name: sim, command: solve}]  # kept\n");
    assertThat(accepted.warnings()).singleElement().asString().contains("flux.quorum-lowered");
    assertThat(refused.message())
        .contains("flux.rule-cannot-fire", "spec.members[0].ensemble: rules[0].when");
  }

  private static void operate(int size) {
    e2e.kubelet().automate();
    String uid =
        e2e.api()
            .create(MINI_CLUSTER.replace("SIZE", Integer.toString(size)))
            .at("/metadata/uid")
            .asText();
    assertThat(scale(7).message())
        .as("before the operator has written a status")
        .contains("ceiling of 6 (maxSize)");
    e2e.api().patch(Flux.MINI_CLUSTER, "sim/status", "{status: {maximumSize: 6}}");
    e2e.api()
        .create(
            """
        apiVersion: batch/v1
        kind: Job
        metadata:
          name: sim
          ownerReferences: [{apiVersion: flux-framework.org/v1alpha2, kind: MiniCluster, name: sim, uid: %s, controller: true}]
        spec:
          completionMode: Indexed
          parallelism: %d
          completions: %2$d
          template:
            metadata: {labels: {podmuster.io/gang: workload, app: flux-operator, hpa-selector: sim}}
            spec: {schedulerName: scheduler-plugins-scheduler, restartPolicy: OnFailure, containers: [{name: sim, image: solver}]}
        """
                .formatted(uid, size));
  }

  private static void resize(int size) {
    scale(size).succeeded();
    e2e.api()
        .patch(Kinds.JOB, "sim", "{spec: {parallelism: %d, completions: %1$d}}".formatted(size));
  }

  private static Answer scale(int size) {
    return e2e.api().tryPatch(Flux.MINI_CLUSTER, "sim/scale", "{spec: {replicas: " + size + "}}");
  }

  private static void awaitRanks(int size) {
    assertThat(e2e.awaitPods(size, pod -> E2e.gates(pod).isEmpty()))
        .extracting(pod -> Field.of(pod).label(Keys.RANK).text())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, size).mapToObj(Integer::toString).toList());
  }

  private static JsonNode onlyGroup(int minimum) {
    return Await.until(
            "one PodGroup with a minimum of " + minimum,
            () -> e2e.api().list(Coscheduling.POD_GROUP),
            groups -> groups.size() == 1 && groups.get(0).at("/spec/minMember").asInt() == minimum)
        .get(0);
  }
}
