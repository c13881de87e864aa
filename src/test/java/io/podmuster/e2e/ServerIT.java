package io.podmuster.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.Await;
import io.podmuster.e2e.harness.Command;
import io.podmuster.e2e.harness.Identity;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.e2e.harness.Scratch;
import io.podmuster.json.Json;
import io.podmuster.testing.Reviews;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One server without a cluster, with mutual TLS and JSON logs, from its start to SIGTERM. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ServerIT {
  private static final Identity API_SERVER = Identity.generate();
  private static final Identity NEIGHBOUR = Identity.generate();
  private static final Path FOLDER = Scratch.folder("server");
  private static final String JOB =
      Reviews.toCreate(
              """
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: a, resources: {claims: [{name: gpu}]}}]}}}
      """)
          .toString();

  private static Identity serving = Identity.generate();
  private static Replica replica;

  @BeforeAll
  static void start() throws Exception {
    serving.writeTo(FOLDER);
    Path clients =
        Scratch.write(
            FOLDER.resolve("clients.crt"), API_SERVER.certificate() + NEIGHBOUR.certificate());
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
                            .formatted(clients, commonName(API_SERVER)),
                    "PODMUSTER_CONFIG_SERVER_WARM_UP", "1s",
                    "PODMUSTER_CONFIG_SERVER_BODY_TIMEOUT", "3s",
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
  void aDenialIsAnsweredCountedAndLoggedAsJson() throws Exception {
    String message =
        client(API_SERVER).post("/validate", JOB).body().at("/response/status/message").asText();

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
  void onlyTheNamedClientMaySendReviews() throws Exception {
    assertThat(client(API_SERVER).post("/mutate", JOB).code()).isEqualTo(200);
    assertThat(client(NEIGHBOUR).post("/mutate", JOB).code()).isEqualTo(403);
    assertThat(client(Identity.generate()).post("/mutate", JOB).code()).isEqualTo(403);
    assertThat(
            new WebhookClient(replica.port(), Identity.trusting(serving.certificate()))
                .post("/validate", JOB)
                .message())
        .contains("client certificate");
  }

  @Test
  void settingsReloadAndABrokenFileKeepsTheLastGoodOnes() throws Exception {
    WebhookClient client = client(API_SERVER);
    BooleanSupplier allowed =
        () -> client.post("/validate", JOB).body().at("/response/allowed").asBoolean();

    Scratch.write(
        FOLDER.resolve("settings.yaml"), "rules: {dra.dangling-claim: warn, dra.unheard-of: deny}");
    Await.until("a warning in place of the denial", allowed);
    Scratch.write(FOLDER.resolve("settings.yaml"), "rulez: {}");
    Await.until("the fault to show", () -> replica.metric("podmuster_settings_valid") == 0);

    assertThat(allowed.getAsBoolean()).isTrue();
    assertThat(replica.process().log())
        .contains("dra.unheard-of, but this release has no such rule", "rulez: unknown setting");
    Scratch.write(FOLDER.resolve("settings.yaml"), "{}");
    Await.until("the denial to return", () -> !allowed.getAsBoolean());
  }

  @Test
  void aNewCertificateIsServedOnceItsKeyHasArrived() throws Exception {
    Identity next = Identity.generate();
    WebhookClient connected = client(API_SERVER);
    connected.post("/mutate", JOB).succeeded();

    Scratch.write(FOLDER.resolve("tls.crt"), next.certificate());
    Await.until(
        "the mismatch to show",
        () -> replica.metric("podmuster_certificate_errors_total", "source=\"files\"") > 0);
    client(API_SERVER).post("/mutate", JOB).succeeded();

    serving = next;
    next.writeTo(FOLDER);
    String subject = commonName(next);
    Await.until("the new pair", () -> replica.process().log().contains(subject));
    client(API_SERVER).post("/mutate", JOB).succeeded();
    connected.post("/mutate", JOB).succeeded();
  }

  @Test
  void slowClientsAreCutOffAndHoldNobodyUp() throws Exception {
    WebhookClient client = client(API_SERVER);
    List<SSLSocket> slow = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      slow.add(client.begin("/validate", 7 << 20, " ".repeat(i % 2 == 0 ? 10 : 200_000)));
    }
    client.begin("/validate", 1000, "{").close();

    client.post("/validate", JOB).succeeded();
    for (SSLSocket socket : slow) {
      assertThat(WebhookClient.rest(socket))
          .containsAnyOf(
              "the body did not arrive within 3000 ms", "too many reviews are in flight");
    }
    assertThat(replica.metric("podmuster_review_memory_bytes")).isZero();
    assertThat(replica.process().log()).doesNotContain("\"exception\"");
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
    WebhookClient client = client(API_SERVER);
    SSLSocket inFlight = client.begin("/validate", JOB.length(), "{");
    SSLSocket spare = client.connect();
    WebhookClient.write(
        spare,
        "POST /validate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: "
            + JOB.length()
            + "\r\n\r\n"
            + JOB);
    assertThat(spare.getInputStream().read()).isEqualTo('H');

    replica.process().signal("TERM");
    Await.until("readiness to fail", () -> !replica.isReady());
    WebhookClient.write(inFlight, JOB.substring(1));

    // The idle connection is hung up while reviews are still served.
    assertThat(WebhookClient.rest(spare)).contains(" 200 ");
    var late = client(API_SERVER).send("/validate", BodyPublishers.ofString(JOB)).join();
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
            Map.of("PODMUSTER_NO_BUILD", "1", "PODMUSTER_JAVA_OPTS", "-XX:TieredStopAtLevel=1"),
            "");

    assertThat(serve.exitCode()).isEqualTo(2);
    assertThat(serve.out() + serve.err()).startsWith("podmuster: " + message).hasLineCount(1);
  }

  private static WebhookClient client(Identity own) throws Exception {
    char[] password = {};
    KeyStore keys = KeyStore.getInstance("PKCS12");
    keys.load(null, null);
    byte[] der = Base64.getMimeDecoder().decode(own.key().replaceAll("-----.*-----", ""));
    keys.setKeyEntry(
        "own",
        KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(der)),
        password,
        new Certificate[] {parse(own)});
    keys.setCertificateEntry("server", parse(serving));
    KeyManagerFactory keyManagers = KeyManagerFactory.getInstance("SunX509");
    keyManagers.init(keys, password);
    TrustManagerFactory trustManagers = TrustManagerFactory.getInstance("PKIX");
    trustManagers.init(keys);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keyManagers.getKeyManagers(), trustManagers.getTrustManagers(), null);
    return new WebhookClient(replica.port(), context);
  }

  private static String commonName(Identity identity) throws Exception {
    return parse(identity).getSubjectX500Principal().getName().substring("CN=".length());
  }

  private static X509Certificate parse(Identity identity) throws Exception {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(
                new ByteArrayInputStream(
                    identity.certificate().getBytes(StandardCharsets.US_ASCII)));
  }
}
