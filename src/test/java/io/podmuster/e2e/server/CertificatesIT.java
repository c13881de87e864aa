package io.podmuster.e2e.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Identity;
import io.podmuster.testing.WebhookClient;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Podmuster as its own CA, under the shipped role. */
class CertificatesIT {
  @RegisterExtension static final E2e e2e = E2e.withoutPodmuster();

  private static final String SECRET = "podmuster-ca";
  private static final String VALUES =
      "certificates: {mode: selfSigned}\nsettings: {certificates: {overlap: 3s}}\n";

  private Api home;

  @BeforeEach
  void startWithoutACa() {
    home = e2e.api().in(Installation.NAMESPACE);
    home.delete(Kinds.SECRET, SECRET);
  }

  @AfterEach
  void leaveNoCa() {
    e2e.podmuster().killAll();
    home.delete(Kinds.SECRET, SECRET);
  }

  @Test
  void replicasAgreeOnOneCaAndStayTrustedThroughEveryChange() {
    e2e.podmuster().install(VALUES);
    List<Replica> replicas =
        List.of(e2e.podmuster().launch(Map.of()), e2e.podmuster().launch(Map.of()));
    replicas.forEach(Replica::awaitReady);

    String first = stored("ca.crt");
    assertThat(stored("format")).isEqualTo("1");
    assertThat(bundles()).containsExactly(first);
    Await.until("the API server to trust the CA", () -> admission().ok());
    assertThat(
            replicas
                .get(0)
                .metric("podmuster_certificate_expiry_timestamp_seconds", "certificate=\"ca\""))
        .isGreaterThan(Instant.now().plus(Duration.ofDays(364)).getEpochSecond());

    e2e.kubectl(
            "annotate", "-n", Installation.NAMESPACE, "secret", SECRET, "podmuster.io/rotate=now")
        .succeeded();
    String second = awaitSuccessorOf(first, replicas);
    assertThat(
            home.get(Kinds.SECRET, SECRET).at("/metadata/annotations").has("podmuster.io/rotate"))
        .isFalse();

    home.delete(Kinds.SECRET, SECRET);
    String third = awaitSuccessorOf(second, replicas);

    JsonNode entries = home.get(Kinds.MUTATING_WEBHOOKS, "podmuster").get("webhooks");
    home.request(
            "PATCH",
            home.path(Kinds.MUTATING_WEBHOOKS, "podmuster"),
            "application/json-patch+json",
            "[{\"op\": \"remove\", \"path\": \"/webhooks/1/clientConfig/caBundle\"}]")
        .succeeded();
    Await.until("the repair", () -> bundles().equals(Set.of(third)));
    assertThat(home.get(Kinds.MUTATING_WEBHOOKS, "podmuster").get("webhooks")).isEqualTo(entries);
    assertThat(replicas)
        .allSatisfy(replica -> assertThat(replica.process().log()).doesNotContain("ERROR"));
  }

  @Test
  void aSecretOfALaterReleaseIsLeftAloneAndAnAgeingCaRotatesByItself() {
    home.create(
        "{apiVersion: v1, kind: Secret, metadata: {name: podmuster-ca}, stringData: {format: '2'}}");
    e2e.podmuster()
        .install(
            "profile: observe\ncertificates: {mode: selfSigned}\nsettings: {certificates: {overlap: 1s, caLifetime: 9s}}");
    Replica replica = e2e.podmuster().launch(Map.of());

    replica
        .process()
        .await("the complaint", () -> replica.process().log().contains("is not in format 1"));
    assertThat(replica.isReady()).isFalse();
    assertThat(stored("format")).isEqualTo("2");

    home.patch(Kinds.SECRET, SECRET, "stringData: {format: '1', ca.crt: damaged}");
    replica.awaitReady();
    String first = stored("ca.crt");
    assertThat(home.exists(Kinds.MUTATING_WEBHOOKS, "podmuster")).isFalse();
    Await.until(
        "a rotation",
        () -> !stored("ca.crt").equals(first) && !e2e.podmuster().caBundle().contains(first));
    assertThat(replica.process().log()).contains("Rotating the CA");
  }

  /**
   * Until the old CA is gone, checks that both the API server and a new connection trust every
   * replica.
   */
  private String awaitSuccessorOf(String old, List<Replica> replicas) {
    Await.until(
        "the old CA to be withdrawn",
        () -> {
          String bundle = e2e.podmuster().caBundle();
          for (Replica replica : replicas) {
            assertThatCode(
                    () ->
                        new WebhookClient(replica.port(), Identity.trusting(bundle))
                            .connect()
                            .close())
                .doesNotThrowAnyException();
          }
          admission().succeeded();
          return !bundle.contains(old);
        });
    String successor = stored("ca.crt");
    assertThat(successor).isNotEqualTo(old);
    Await.until("one bundle everywhere", () -> bundles().equals(Set.of(successor)));
    return successor;
  }

  /** A pod that the API server refuses if it cannot reach Podmuster. */
  private Answer admission() {
    return e2e.api()
        .dryRun(
            """
        apiVersion: v1
        kind: Pod
        metadata: {name: guest, labels: {podmuster.io/gang: existing, scheduling.x-k8s.io/pod-group: theirs}}
        spec: {schedulerName: scheduler-plugins-scheduler, containers: [{name: main, image: guest}]}
        """);
  }

  private Set<String> bundles() {
    return Stream.of(Kinds.MUTATING_WEBHOOKS, Kinds.VALIDATING_WEBHOOKS)
        .flatMap(kind -> home.get(kind, "podmuster").path("webhooks").valueStream())
        .map(webhook -> decode(webhook.at("/clientConfig/caBundle")))
        .collect(Collectors.toSet());
  }

  private String stored(String key) {
    return decode(home.get(Kinds.SECRET, SECRET).path("data").path(key));
  }

  private static String decode(JsonNode base64) {
    return new String(Base64.getDecoder().decode(base64.asText()), StandardCharsets.US_ASCII);
  }
}
