package io.podmuster.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Chart;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What Podmuster's ServiceAccount can do under the shipped roles and admission policies. */
class ConfinementIT {
  @RegisterExtension static final E2e e2e = E2e.withoutPodmuster().inNamespace("confined");

  private static final String VALUES =
      """
      certificates: {mode: selfSigned}
      confinement: {extraKeyPrefixes: [audit.example.org/, %s]}
      webhooks: {timeoutSeconds: 1, failurePolicy: {offloadedPods: Ignore}}
      settings: {offload: {endpoints: {hpc: {url: "https://127.0.0.1:1", namespaces: [confined]}}}}
      """;

  private Api podmuster;

  /**
   * The API server applies a removed policy for up to a second more, so this one has a prefix of
   * its own to be known by.
   */
  @BeforeEach
  void install() {
    String prefix = UUID.randomUUID() + ".example.org/";
    podmuster = e2e.api().as(Installation.USER);
    e2e.podmuster().install(VALUES.formatted(prefix));
    e2e.api()
        .create(pod("held", "{name: podmuster.io/pod-group}, {name: kueue.x-k8s.io/admission}"));
    Await.until("the earlier policy to go", () -> tryLabel(prefix + "a").ok());
    Await.until("this policy", () -> tryLabel("a").message().contains("podmuster-pods"));
  }

  @Test
  void itMayLiftItsGateAndWriteItsKeys() {
    podmuster.patch(
        Kinds.POD,
        "held",
        "metadata: {labels: {podmuster.io/rank: '0'}, annotations: {podmuster.io/a: b}, finalizers: [podmuster.io/a]}");
    podmuster.patch(Kinds.POD, "held", "metadata: {finalizers: null}");

    assertThat(E2e.gates(podmuster.tryLiftGate("held", Keys.POD_GROUP_GATE).succeeded()))
        .containsExactly("kueue.x-k8s.io/admission");
  }

  /** A policy cannot tell a webhook's addition from the patch, so the patch plays both parts. */
  @Test
  void aReleaseMayCarryTheListedKeysOfOtherWebhooksAndNamesAnyOther() {
    String release =
        "{metadata: {annotations: {%s: now}}, spec: {schedulingGates: [{name: kueue.x-k8s.io/admission}]}}";

    assertThat(
            podmuster
                .tryPatch(Kinds.POD, "held", release.formatted("other.example.org/at"))
                .message())
        .contains("not other.example.org/at.", "confinement.extraKeyPrefixes");
    assertThat(
            E2e.gates(
                podmuster.patch(Kinds.POD, "held", release.formatted("audit.example.org/at"))))
        .containsExactly("kueue.x-k8s.io/admission");
  }

  @Test
  void itMayChangeNothingElseOnAPod() {
    Map<String, String> refusals =
        Map.of(
            "spec: {schedulingGates: null}",
            "only the gate podmuster.io/pod-group",
            "metadata: {labels: {app: other}}",
            "only labels that start with podmuster.io/",
            "metadata: {labels: {podmuster.io/rank: '0', app: null}}",
            "only labels that start with podmuster.io/",
            "metadata: {labels: null}",
            "only labels that start with podmuster.io/",
            "metadata: {annotations: {a: b}}",
            "only annotations that start with podmuster.io/",
            "metadata: {finalizers: [example.org/a]}",
            "only finalizers that start with podmuster.io/",
            "metadata: {ownerReferences: [{apiVersion: v1, kind: Pod, name: a, uid: a}]}",
            "may not change a pod's owners",
            "spec: {containers: [{name: a, image: other}]}",
            "containers",
            "spec: {nodeSelector: {a: b}}",
            "placement",
            "spec: {activeDeadlineSeconds: 1}",
            "deadlines");

    refusals.forEach(
        (patch, why) ->
            assertThat(podmuster.tryPatch(Kinds.POD, "held", patch).message())
                .as(patch)
                .contains("podmuster-pods", why));
    assertThat(podmuster.tryPatch(Kinds.POD, "held/status", "status: {phase: Failed}").message())
        .contains("offloaded pods only");
    assertThat(e2e.api().tryPatch(Kinds.POD, "held", "metadata: {labels: {app: other}}").ok())
        .as("others are not confined")
        .isTrue();
  }

  @Test
  void itMayReportOnAnOffloadedPodButNotLiftItsGate() {
    e2e.api().create(pod("remote", "{name: podmuster.io/offload}"));

    assertThat(podmuster.tryPatch(Kinds.POD, "remote/status", "status: {phase: Running}").message())
        .isEmpty();
    assertThat(podmuster.tryLiftGate("remote", Keys.OFFLOAD_GATE).message())
        .contains("only the gate podmuster.io/pod-group");
  }

  @Test
  void itMayWriteCaBundleAndNothingElseOfItsWebhooks() {
    for (Kind kind : List.of(Kinds.MUTATING_WEBHOOKS, Kinds.VALIDATING_WEBHOOKS)) {
      Await.untilAsserted(
          () ->
              assertThat(setOnFirstWebhook(kind, "clientConfig/service/name", "'other'").message())
                  .contains("only caBundle"));
      assertThat(setOnFirstWebhook(kind, "rules/0/resources", "['secrets']").message())
          .contains("only caBundle");
      assertThat(setOnFirstWebhook(kind, "clientConfig/caBundle", "'AAAA'").message()).isEmpty();
    }
  }

  @Test
  void itReadsSecretsOnlyAtHomeAndWhereOffloadIsAllowed() {
    assertThat(readSecret(Installation.NAMESPACE, "podmuster-ca")).isIn(200, 404);
    assertThat(readSecret("confined", "any")).isEqualTo(404);
    assertThat(readSecret(Installation.NAMESPACE, "any")).isEqualTo(403);
    assertThat(readSecret("default", "any")).isEqualTo(403);
  }

  @Test
  void itsOwnPodsMeetTheRestrictedStandard() {
    for (JsonNode manifest : Chart.render("networkPolicy: {enabled: true}")) {
      if (Set.of("Deployment", "NetworkPolicy").contains(manifest.path("kind").asText())) {
        // Pod Security warns of a template that its namespace would refuse.
        Answer answer = e2e.api().dryRun(manifest.toString());
        assertThat(answer.message()).isEmpty();
        assertThat(answer.warnings()).isEmpty();
      }
    }
    assertThat(
            e2e.api().in(Installation.NAMESPACE).createNamespace().dryRun(pod("lax", "")).message())
        .contains("restricted");
  }

  private Answer tryLabel(String key) {
    return podmuster.tryPatch(
        Kinds.POD, "held?dryRun=All", "metadata: {labels: {%s: b}}".formatted(key));
  }

  private Answer setOnFirstWebhook(Kind kind, String path, String value) {
    return podmuster.request(
        "PATCH",
        podmuster.path(kind, "podmuster?dryRun=All"),
        "application/json-patch+json",
        "[{'op': 'add', 'path': '/webhooks/0/%s', 'value': %s}]"
            .formatted(path, value)
            .replace('\'', '"'));
  }

  private int readSecret(String namespace, String name) {
    return podmuster.request("GET", podmuster.in(namespace).path(Kinds.SECRET, name)).code();
  }

  private static String pod(String name, String gates) {
    return "{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: a}}, spec: {automountServiceAccountToken: false, containers: [{name: a, image: a}], schedulingGates: [%s]}}"
        .formatted(name, gates);
  }
}
