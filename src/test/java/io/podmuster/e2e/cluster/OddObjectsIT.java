package io.podmuster.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Crds;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Run;
import io.podmuster.testing.Scratch;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whatever the API server stores or fails to list, every replica starts and gangs are released. */
class OddObjectsIT {
  @RegisterExtension static final E2e e2e = E2e.withSettings(Installation.STOCK_SCHEDULER_BINDS);

  private static final String JOB =
      """
      {apiVersion: batch/v1, kind: Job, metadata: {name: %s},
       spec: {suspend: %s, parallelism: 2, template: {metadata: {labels: {%s}},
         spec: {restartPolicy: Never, containers: [{name: main, image: a}]}}}}
      """;

  /** The test's own client could not parse these objects, so it asks for little in return. */
  private static void store(Kind kind, String json) {
    e2e.kubectlWithInput(json, "create", "--raw", e2e.api().path(kind, ""), "-f", "-").succeeded();
  }

  private static String unrelatedJob(String name, String containerMember) {
    return Fixtures.tree(JOB.formatted(name, true, ""))
        .toString()
        .replace("\"parallelism\":2", "\"parallelism\":1")
        .replace("\"image\"", containerMember + ",\"image\"");
  }

  private static void assertThatAGangIsReleased(String name) {
    e2e.api().create(JOB.formatted(name, false, "podmuster.io/gang: workload"));
    Await.until(
        "the release of " + name,
        () -> e2e.api().list(Kinds.POD, "job-name=" + name),
        pods -> pods.size() == 2 && pods.stream().allMatch(pod -> E2e.gates(pod).isEmpty()));
  }

  private static void awaitMetric(String name, Kind kind, int value) {
    Await.until(
        name + " to be " + value,
        () -> e2e.podmuster().replica().metric(name, "resource=\"" + kind.resource() + "\""),
        found -> found == value);
  }

  private static Run command(String... words) {
    List<String> arguments = new ArrayList<>(List.of(words));
    arguments.addAll(
        List.of("-n", e2e.namespace(), "--kubeconfig", e2e.testbed().kubeconfig().toString()));
    return Run.podmuster(arguments.toArray(String[]::new));
  }

  @AfterEach
  void removeOddObjects() {
    e2e.kubectl("delete", "jobs,resourceclaimtemplates", "--all", "--wait=false").succeeded();
  }

  @Test
  void oddObjectsAreReadOrSkippedAlone() {
    store(Kinds.JOB, unrelatedJob("long", "\"env\":[{\"name\":\"" + "N".repeat(50_001) + "\"}]"));
    store(Kinds.JOB, unrelatedJob("wide", "\"args\":[" + "\"\",".repeat(210_000) + "\"\"]"));
    store(
        Kinds.RESOURCE_CLAIM_TEMPLATE,
        """
        {"apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaimTemplate", "metadata": {"name": "deep"},
         "spec": {"spec": {"devices": {"requests": [{"name": "gpu", "exactly": {"deviceClassName": "gpu"}}],
           "config": [{"opaque": {"driver": "gpu.example.com", "parameters": {"a": %s}}}]}}}}
        """
            .formatted("[".repeat(1001) + "]".repeat(1001)));
    assertThatAGangIsReleased("watched");

    Replica fresh = e2e.podmuster().restart();

    assertThatAGangIsReleased("listed");
    String skipped = "Job " + e2e.namespace() + "/wide holds more than 200,000 JSON values";
    assertThat(fresh.process().log()).contains(skipped);
    assertThat(fresh.readiness()).contains("jobs.batch (objects too large: 1)");
    awaitMetric("podmuster_cache_skipped_objects", Kinds.JOB, 1);
    awaitMetric("podmuster_cache_skipped_objects", Kinds.RESOURCE_CLAIM_TEMPLATE, 0);
    Answer deepClaim =
        e2e.api()
            .dryRun(
                """
                {apiVersion: v1, kind: Pod, metadata: {name: a},
                 spec: {resourceClaims: [{name: c, resourceClaimTemplateName: deep}],
                   containers: [{name: a, image: a, resources: {claims: [{name: c, request: cpu}]}}]}}
                """);
    assertThat(deepClaim.warnings().toString()).contains("dra.unknown-request");
    assertThat(command("audit").out()).contains(skipped, "Judged 3 objects", "1 unreadable input");
    assertThat(command("why", "job/long").out()).contains("suspend");
    assertThat(command("why", "job/listed").out()).contains("0 of 2 pods running");
    assertThat(command("why", "job/wide").err()).contains(skipped);

    e2e.kubectl("delete", "job", "wide").succeeded();
    awaitMetric("podmuster_cache_skipped_objects", Kinds.JOB, 0);
  }

  @Test
  void aKindThatCannotBeListedIsUnknownAndBlocksNothing() {
    Kind kind = Kinds.LOCAL_QUEUE;
    String preferred = kind.versions().get(0);
    String other = kind.versions().get(1);
    String crd = e2e.api().get(Crds.CRD, kind.resource()).toString();
    // Stored in one version and read in another, through a webhook at a port where nothing listens.
    ObjectNode broken = (ObjectNode) Json.parse(crd).get("spec");
    broken
        .get("versions")
        .forEach(
            each -> ((ObjectNode) each).put("storage", each.get("name").asText().equals(other)));
    broken.set(
        "conversion",
        Fixtures.tree(
            "{strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: 'https://127.0.0.1:%d'}}}"
                .formatted(Scratch.freePort())));
    e2e.podmuster().killAll();
    try {
      e2e.api().patch(Crds.CRD, kind.resource(), Json.object().set("spec", broken).toString());
      Await.until(
          "the list to fail",
          () -> {
            e2e.api()
                .tryCreate(
                    "{apiVersion: %s, kind: LocalQueue, metadata: {generateName: q-}}"
                        .formatted(kind.apiVersion(other)));
            return e2e.api().request("GET", e2e.api().path(kind, "")).code() >= 429;
          });

      Replica replica = e2e.podmuster().start();

      assertThatAGangIsReleased("train");
      assertThat(replica.readiness()).contains(kind.resource() + " (");
      awaitMetric("podmuster_cache_healthy", Kinds.JOB, 1);
      awaitMetric("podmuster_cache_healthy", kind, 0);
      assertThat(queuedJobWarnings()).doesNotContain("queue.missing");
    } finally {
      e2e.api()
          .patch(
              Crds.CRD, kind.resource(), "{spec: {conversion: {strategy: None, webhook: null}}}");
      ObjectNode restored = Json.object();
      restored.putObject("spec").set("versions", Json.parse(crd).at("/spec/versions"));
      e2e.api().patch(Crds.CRD, kind.resource(), restored.toString());
    }
    Await.until(preferred + " to be read", () -> queuedJobWarnings().contains("queue.missing"));
  }

  private static String queuedJobWarnings() {
    String job = JOB.formatted("queued, labels: {kueue.x-k8s.io/queue-name: none}", true, "app: a");
    return e2e.api().dryRun(job).warnings().toString();
  }
}
