package io.podmuster.e2e.offload;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.json.Json;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Scratch;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** What may leave the cluster, who may send it, and who may touch a pod that has left. */
class OffloadAccessIT extends OffloadCase {
  private static final String PLAIN = "containers: [{name: main, image: app:1}]";

  @TestFactory
  Stream<DynamicTest> access() {
    return together(
        Map.of(
            "each pod carries its own files, and waits for one that is missing",
                OffloadAccessIT::files,
            "the token file is read anew, and a service account token goes along on request",
                OffloadAccessIT::token,
            "mutual TLS works once the client certificate is a trusted one",
                OffloadAccessIT::mutualTls,
            "a site without the capability gets no call", OffloadAccessIT::noCapability,
            "an incomplete group is given up", OffloadAccessIT::incomplete,
            "nobody lifts the gate or edits the claim", OffloadAccessIT::guard,
            "admission refuses what can never be sent", OffloadAccessIT::admission,
            "Secrets are readable only in the listed namespaces", OffloadAccessIT::rights));
  }

  private static void files() {
    e2e.api()
        .create(
            "{apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {used: %s, unused: private}}"
                .formatted(SECRET));
    e2e.api()
        .create(
            plainPod(
                "files",
                0,
                "hpc",
                2,
                """
        volumes: [{name: a, configMap: {name: tuning}}, {name: b, secret: {secretName: keys, items: [{key: used, path: key.txt}]}},
          {name: c, downwardAPI: {items: [{path: rank, fieldRef: {fieldPath: "metadata.labels['podmuster.io/rank']"}}]}}],
          containers: [{name: main, image: app:1, volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}, {name: c, mountPath: /c}]}]"""));
    e2e.api().create(plainPod("files", 1, "hpc", 2, PLAIN));
    e2e.awaitEvent("files-0", "ConfigMap \"tuning\" does not exist");
    assertThat(SITE.groupCalls("files")).isEmpty();
    e2e.api()
        .create("{apiVersion: v1, kind: ConfigMap, metadata: {name: tuning}, data: {rate: '0.1'}}");
    awaitJob("files");

    JsonNode members = SITE.groupCalls("files").get(0).body().path("pods");
    assertThat(members.get(0).findValues("data"))
        .containsExactly(
            Fixtures.tree("{rate: '0.1'}"),
            Fixtures.tree("{key.txt: '%s'}".formatted(base64(SECRET))),
            Fixtures.tree("{rank: '0'}"));
    assertThat(members.get(1).findValues("data")).isEmpty();
    assertThat(pods("files").toString()).contains("kube-api-access");
    assertThat(members.toString()).doesNotContain("kube-api-access");
  }

  private static void token() {
    SITE.tokens.put("token", "fresh-" + SECRET);
    e2e.api().create(plainPod("bearer", 0, "token", 1, PLAIN));
    e2e.awaitEvent("bearer-0", "it answered 401 to /pinglink");
    Scratch.write(TOKEN_FILE, " fresh-" + SECRET + "\n");
    awaitRunning("bearer");

    assertThat(SITE.calls)
        .filteredOn(call -> !call.endpoint().equals("token"))
        .noneMatch(call -> call.authorization().contains(SECRET));
    String token =
        SITE.groupCalls("bearer")
            .get(0)
            .body()
            .at("/pods/0/projectedvolumesmaps/0/data/token")
            .asText();
    JsonNode claims =
        Json.parse(
            new String(
                Base64.getUrlDecoder().decode(token.split("\\.")[1]), StandardCharsets.UTF_8));
    assertThat(claims.at("/kubernetes.io/pod/name").asText()).isEqualTo("bearer-0");
    assertThat(claims.path("exp").asLong() - claims.path("iat").asLong()).isEqualTo(3600);
  }

  private static void mutualTls() {
    plainGroup("mutual", "mtls", 2);
    e2e.awaitEvent("mutual-0", "SiteUnavailable");
    assertThat(SITE.calls).noneMatch(call -> call.endpoint().equals("mtls"));
    TRUSTED_CLIENT.writeTo(CLIENT_TLS);
    awaitRunning("mutual");
    assertThat(SITE.groupCalls("mutual")).hasSize(1);
  }

  private static void noCapability() {
    SITE.faults.put("old/pinglink", 200);
    plainGroup("single", "old", 1);
    awaitClosed("single", "SiteTakesNoGroups");
    assertThat(SITE.groupCalls("single")).isEmpty();
  }

  private static void incomplete() {
    e2e.api().create(plainPod("lonely", 0, "impatient", 3, PLAIN));
    awaitClosed("lonely", "GroupIncomplete");
    e2e.awaitEvent("lonely-0", "it has 1 pods and needs exactly 3. Its pods are marked as failed.");
  }

  private static void guard() {
    plainGroup("guarded", "hpc", 1);
    awaitRunning("guarded");
    Api api = e2e.api();
    assertThat(api.tryLiftGate("guarded-0", Keys.OFFLOAD_GATE).message())
        .contains("Nobody may lift the gate podmuster.io/offload");
    assertThat(
            api.as(Installation.USER, "system:serviceaccounts")
                .tryLiftGate("guarded-0", Keys.OFFLOAD_GATE)
                .ok())
        .isFalse();
    for (String edit :
        List.of(
            "{annotations: {podmuster.io/offload-uid: null}}",
            "{labels: {podmuster.io/offload: null}}",
            "{labels: {podmuster.io/group: other}}")) {
      assertThat(api.tryPatch(Kinds.POD, "guarded-0", "{metadata: " + edit + "}").message())
          .contains("offload.protected-field");
    }
    api.patch(Kinds.POD, "guarded-0", "{metadata: {labels: {team: vision}}}");
    e2e.cli("release", "-n", NAMESPACE).succeeded();
    assertThat(E2e.gates(api.get(Kinds.POD, "guarded-0"))).containsExactly(Keys.OFFLOAD_GATE);

    // The webhook does not see the status route, through which labels can change too.
    api.patch(Kinds.POD, "guarded-0/status", "{metadata: {labels: {podmuster.io/offload: null}}}");
    assertThat(api.tryLiftGate("guarded-0", Keys.OFFLOAD_GATE).message())
        .contains("Nobody may lift the gate");
  }

  private static void admission() {
    Api api = e2e.api();
    assertThat(
            api.dryRun(indexedJob("waves", 2, 0).replace("completions: 2", "completions: 3"))
                .message())
        .contains("offload.never-complete");
    assertThat(
            api.dryRun(
                    plainPod(
                        "disk",
                        0,
                        "hpc",
                        1,
                        PLAIN
                            + ", volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"))
                .message())
        .contains("offload.cannot-travel");
    assertThat(api.in("default").dryRun(plainPod("stranger", 0, "hpc", 1, PLAIN)).message())
        .contains("Namespace \"default\" may not use endpoint \"hpc\"");
  }

  private static void rights() {
    Api podmuster = e2e.api().as(Installation.USER);
    assertThat(podmuster.request("GET", "/api/v1/namespaces/" + NAMESPACE + "/secrets/none").code())
        .isEqualTo(404);
    assertThat(podmuster.request("GET", "/api/v1/namespaces/" + NAMESPACE + "/secrets").code())
        .isEqualTo(403);
    assertThat(podmuster.request("GET", "/api/v1/namespaces/default/secrets/none").code())
        .isEqualTo(403);
  }
}
