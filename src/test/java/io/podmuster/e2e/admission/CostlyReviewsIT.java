package io.podmuster.e2e.admission;

import static io.podmuster.testing.Workloads.job;
import static io.podmuster.testing.Workloads.template;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Flood;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CostlyReviewsIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final String MEMBER =
      """
      apiVersion: v1
      kind: Pod
      metadata:
        name: %s
        labels: {podmuster.io/gang: workload, podmuster.io/gang-name: ring}
        annotations: {podmuster.io/min-count: "10"}
      spec: {schedulerName: volcano, containers: [{name: main, image: solver}]}
      """;

  @Test
  void aFloodInOneNamespaceLeavesTheGangsOfAnotherAlone() {
    Replica replica = e2e.podmuster().replica();
    e2e.inOwnNamespace(
        noisy -> {
          try (Flood flood = new Flood(noisy.api(), 16)) {
            Await.until(
                "reviews to queue up",
                () -> replica.metric("podmuster_reviews_waiting", "\"workloads\"") >= 4);
            for (int i = 0; i < 10; i++) {
              assertThat(E2e.gates(e2e.api().create(MEMBER.formatted("member-" + i))))
                  .containsExactly(Keys.POD_GROUP_GATE);
            }
            assertThat(
                    e2e.api()
                        .dryRun(job("", "", template("labels: {podmuster.io/gang: all}", "")))
                        .message())
                .contains("gang.unknown-level");
            Await.until("the flood's own verdicts", () -> flood.answers().size() >= 16);
            assertThat(flood.answers())
                .allMatch(answer -> answer.message().contains("denied the request"));
          }
        });
  }

  @Test
  void aPodOfTooManyValuesIsRefusedByEitherWebhook() {
    ObjectNode member = padded(Fixtures.tree(MEMBER.formatted("wide")));
    assertThat(e2e.api().tryCreate(member).message())
        .contains("gang-pods.podmuster.io", "[limit.too-large] spec.containers[0].args");

    member
        .withObjectProperty("metadata")
        .putObject("labels")
        .put("kueue.x-k8s.io/queue-name", "any");
    assertThat(e2e.api().tryCreate(member).message())
        .contains("[limit.too-large] spec.containers[0].args", "more than 200000 JSON values");
  }

  /** The API server writes each "<" as six bytes, and an update holds the object twice. */
  @Test
  void anUpdateTooLongToHoldIsRefusedUnlessItLiftsAGate() {
    e2e.api()
        .create(
            """
            {apiVersion: v1, kind: Pod, metadata: {name: long, labels: {kueue.x-k8s.io/managed: "true"}},
             spec: {schedulingGates: [{name: example.org/hold}], containers: [{name: main, image: a, args: ['%s']}]}}"""
                .formatted("<".repeat(750_000)));

    assertThat(e2e.api().tryPatch(Kinds.POD, "long", "{metadata: {labels: {a: b}}}").message())
        .contains("[limit.too-large] spec.containers[0].args[0]", "longer than 8 MiB");
    e2e.api()
        .patch(Kinds.POD, "long", "{metadata: {labels: {a: b}}, spec: {schedulingGates: null}}");
  }

  @Test
  void aNameOf50001CharactersIsSimplyJudged() {
    String name = "n".repeat(50_001);
    ObjectNode job =
        Fixtures.tree(job("", "suspend: true", template("labels: {podmuster.io/gang: all}", "")));
    job.withArray("/spec/template/spec/containers/0/env").addObject().put("name", name);

    assertThat(e2e.api().tryCreate(job).message())
        .contains("gang.unknown-level")
        .doesNotContain("limit.");
  }

  private static ObjectNode padded(ObjectNode pod) {
    ArrayNode args = pod.withArray("/spec/containers/0/args");
    IntStream.range(0, 210_000).forEach(i -> args.add(""));
    return pod;
  }
}
