package io.podmuster.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The procedures of docs/install.md. */
class OperationsIT {
  @RegisterExtension static final E2e e2e = E2e.withoutPodmuster();

  private static final String BROKEN = Scratch.read(Path.of("examples/demo/misspelt-claim.yaml"));
  private static final String GANG_POD =
      """
      apiVersion: v1
      kind: Pod
      metadata:
        generateName: member-
        labels: {podmuster.io/gang: workload, podmuster.io/gang-name: solo}
        annotations: {podmuster.io/min-count: "1"}
      spec: {schedulerName: volcano, containers: [{name: a, image: a}]}
      """;

  @Test
  void observeOnlyWarnsAndThenOneNamespaceIsEnforced() {
    e2e.podmuster().ensure("profile: observe");

    assertObserved(e2e.api());
    assertThat(e2e.api().exists(Kinds.MUTATING_WEBHOOKS, "podmuster")).isFalse();

    Api enforced = e2e.api().in(e2e.namespace() + "-enforced");
    e2e.podmuster()
        .ensure("{profile: observe, enforcedNamespaces: [" + e2e.namespace() + "-enforced]}");

    Await.untilAsserted(
        () -> assertThat(enforced.dryRun(BROKEN).message()).contains("dra.dangling-claim"));
    JsonNode pod = enforced.create(GANG_POD);
    assertThat(E2e.gates(pod)).containsExactly(Keys.POD_GROUP_GATE);
    Await.until(
        "the release", () -> enforced.list(Kinds.POD), pods -> E2e.gates(pods.get(0)).isEmpty());
    enforced.delete(Kinds.POD, pod.at("/metadata/name").asText());
    assertObserved(e2e.api());
  }

  @Test
  void uninstallingInTheDocumentedOrderLeavesNoPodBehindTheGate() {
    e2e.podmuster().ensure("");
    e2e.api()
        .create(
            job(
                "orphan",
                "podmuster.io/gang: existing, scheduling.x-k8s.io/pod-group: nobodys",
                "scheduler-plugins-scheduler"));
    e2e.api().create(job("train", "podmuster.io/gang: workload", "volcano"));
    e2e.awaitPods(
        4,
        pod -> E2e.gates(pod).isEmpty() == pod.at("/metadata/name").asText().startsWith("train"));

    e2e.kubectl(
            "delete", "mutatingwebhookconfiguration,validatingwebhookconfiguration", "podmuster")
        .succeeded();
    String report = e2e.cli("release", "-A").succeeded();
    e2e.podmuster().remove();

    assertThat(e2e.api().in("").list(Kinds.POD))
        .flatMap(E2e::gates)
        .doesNotContain(Keys.POD_GROUP_GATE);
    assertThat(report)
        .containsSubsequence(
            "stay stuck",
            "Job " + e2e.namespace() + "/orphan",
            "lose their gang",
            "Job " + e2e.namespace() + "/train");
    assertThat(E2e.gates(e2e.api().create(GANG_POD))).isEmpty();
  }

  private static void assertObserved(Api api) {
    Await.untilAsserted(
        () -> {
          Answer answer = api.dryRun(BROKEN);
          assertThat(answer.message()).isEmpty();
          assertThat(answer.warnings()).anyMatch(warning -> warning.contains("dra.dangling-claim"));
        });
    JsonNode pod = api.create(GANG_POD);
    assertThat(E2e.gates(pod)).isEmpty();
    assertThat(
            api.as(Installation.USER)
                .tryPatch(
                    Kinds.POD,
                    pod.at("/metadata/name").asText(),
                    "metadata: {labels: {podmuster.io/rank: '0'}}")
                .message())
        .contains("cannot patch resource \"pods\"");
  }

  private static String job(String name, String labels, String scheduler) {
    return """
        apiVersion: batch/v1
        kind: Job
        metadata: {name: %s}
        spec:
          parallelism: 2
          template:
            metadata: {labels: {%s}}
            spec: {schedulerName: %s, restartPolicy: Never, containers: [{name: a, image: a}]}
        """
        .formatted(name, labels, scheduler);
  }
}
