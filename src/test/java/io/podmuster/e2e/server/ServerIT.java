package io.podmuster.e2e.server;

import static io.podmuster.testing.Reviews.FAULTY_JOB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.podmuster.e2e.harness.Replica;
import io.podmuster.json.Json;
import io.podmuster.testing.Await;
import io.podmuster.testing.Command;
import io.podmuster.testing.Identity;
import io.podmuster.testing.Scratch;
import io.podmuster.testing.WebhookClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One server without a cluster, with mutual TLS and JSON logs, from its start to SIGTERM. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ServerIT {
  private static final Identity API_SERVER = Identity.withKey("Ed25519", 255);
  private static final Identity SERVING = Identity.generate();
  private static final Path FOLDER = Scratch.folder("server");

  private static Replica replica;

  @BeforeAll
  static void start() {
    SERVING.writeTo(FOLDER);
    Path clients = Scratch.write(FOLDER.resolve("clients.crt"), API_SERVER.certificate());
    replica =
        Replica.alone(
                List.of(
                    "--no-cluster",
                    "--tls-dir=" + FOLDER,
                    "--config=" + Scratch.write(FOLDER.resolve("settings.yaml"), "{}")),
                Map.of(
                    "PODMUSTER_PORT", "tcp://127.0.0.1:443",
                    "QUARKUS_MANAGEMENT_PORT", "tcp://127.0.0.1:443",
                    "PODMUSTER_CONFIG_CERTIFICATES",
                        "{clientCaFile: '%s', clientNames: ['%s']}"
                            .formatted(clients, API_SERVER.commonName()),
                    "PODMUSTER_CONFIG_SERVER_WARM_UP", "1s",
                    "PODMUSTER_CONFIG_SERVER_SHUTDOWN_DELAY", "6s",
                    "PODMUSTER_CONFIG_SERVER_LOG_FORMAT", "json"))
            .awaitReady();
  }

  @AfterAll
  static void stop() {
    replica.kill();
  }

  @Test
  @Order(1)
  void theWarmUpComesBeforeReadinessAndLeavesNoTrace() {
    assertThat(replica.process().log())
        .contains("Warmed up with")
        .doesNotContain("podmuster-warm-up/");
    assertThat(
            replica.metric("podmuster_reviews_total") + replica.metric("podmuster_findings_total"))
        .isZero();
  }

  @Test
  void aDenialIsAnsweredCountedAndLoggedAsJson() {
    String message =
        client().post("/validate", FAULTY_JOB).body().at("/response/status/message").asText();

    assertThat(message)
        .startsWith(
            "[dra.dangling-claim] spec.template.spec.containers[0].resources.claims[0].name: ")
        .contains(" Fix: ");
    assertThat(
            replica.metric(
                "podmuster_findings_total", "rule=\"dra.dangling-claim\"", "severity=\"deny\""))
        .isPositive();
    assertThat(
            replica.metric(
                "podmuster_review_duration_seconds_count", "kind=\"Job\"", "outcome=\"denied\""))
        .isPositive();
    assertThat(
            replica.process().log().lines().map(line -> Json.parse(line).path("message").asText()))
        .anyMatch(
            line -> line.startsWith("deny: CREATE Job team-a/train") && line.endsWith(message));
  }

  @Test
  void aCertificateMayHaveAnyKeyThatCertManagerIssues() {
    Path folder = Identity.generate().writeTo(Scratch.folder("keys"));
    Replica own =
        Replica.alone(
                List.of("--no-cluster", "--tls-dir=" + folder),
                Map.of("PODMUSTER_CONFIG_SERVER_WARM_UP", "100ms"))
            .awaitReady();
    try {
      assertThat(own.process().log()).contains("Warmed up with");
      for (Identity serving :
          List.of(
              Identity.withKey("Ed25519", 255),
              Identity.withKey("EC", 256),
              Identity.withKey("EC", 521),
              Identity.withKey("RSA", 2048))) {
        serving.writeTo(folder);
        own.process()
            .await("the new key", () -> own.process().log().contains(serving.commonName()));

        assertThat(
                new WebhookClient(own.port(), Identity.trusting(serving.certificate()))
                    .send("/validate", BodyPublishers.ofString(FAULTY_JOB))
                    .join()
                    .statusCode())
            .isEqualTo(200);
      }
    } finally {
      own.kill();
    }
  }

  @ParameterizedTest
  @CsvSource({"EC, 521, 127.0.0.1", "Ed25519, 255, ::1"})
  void itWarmsUpWithOtherKeysAndOnIpv6(String algorithm, int bits, String address)
      throws IOException {
    assumeThat(NetworkInterface.getByInetAddress(InetAddress.getByName(address))).isNotNull();
    Path folder = Identity.withKey(algorithm, bits).writeTo(Scratch.folder("keys"));
    Replica own =
        Replica.alone(
            List.of("--no-cluster", "--bind=" + address, "--tls-dir=" + folder),
            Map.of("PODMUSTER_CONFIG_SERVER_WARM_UP", "100ms"));
    try {
      own.process().await("the warm-up", () -> own.process().log().contains("Warmed up with"));
    } finally {
      own.kill();
    }
  }

  @Test
  void aStartThatCannotWorkSaysWhyInOneLine() throws IOException {
    assertRefusesToStart(
        "--port: cannot listen on 127.0.0.1:" + replica.port(), "--port=" + replica.port());
    assertRefusesToStart("--tls-dir: cannot read src/tls.crt", "--tls-dir=src");
    assertRefusesToStart(
        "cannot use the kubeconfig: cannot read no-such-file", "--kubeconfig=no-such-file");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void afterSigtermItIsUnreadyButServesAndSendsClientsAway() throws Exception {
    WebhookClient client = client();
    SSLSocket inFlight = client.begin("/validate", FAULTY_JOB.length(), "{");
    SSLSocket spare = client.connect();
    WebhookClient.write(
        spare,
        "POST /validate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: "
            + FAULTY_JOB.length()
            + "\r\n\r\n"
            + FAULTY_JOB);
    assertThat(spare.getInputStream().read()).isEqualTo('H');

    replica.process().signal("TERM");
    Await.until("readiness to fail", () -> !replica.isReady());
    WebhookClient.write(inFlight, FAULTY_JOB.substring(1));

    // The idle connection is hung up while reviews are still served.
    assertThat(WebhookClient.rest(spare)).contains(" 200 ");
    var late = client().send("/validate", BodyPublishers.ofString(FAULTY_JOB)).join();
    assertThat(late.statusCode()).isEqualTo(200);
    assertThat(late.headers().firstValue("Connection")).contains("close");
    assertThat(WebhookClient.rest(inFlight)).startsWith("HTTP/1.1 200");
    assertThat(replica.process().awaitExit()).isEqualTo(143);
  }

  private static void assertRefusesToStart(String message, String flag) {
    Command serve =
        Command.run(
            List.of(
                "bin/podmuster",
                "serve",
                "--bind=127.0.0.1",
                "--port=" + Scratch.freePort(),
                "--management-port=" + Scratch.freePort(),
                flag),
            Map.of("PODMUSTER_NO_BUILD", "1"),
            "");

    assertThat(serve.exitCode()).isEqualTo(2);
    assertThat(serve.out() + serve.err()).startsWith("podmuster: " + message).hasLineCount(1);
  }

  private static WebhookClient client() {
    return new WebhookClient(replica.port(), API_SERVER.calling(SERVING));
  }
}
