package io.podmuster.server.quarkus;

import static io.podmuster.testing.Reviews.FAULTY_JOB;
import static io.podmuster.testing.Reviews.leaderWith;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Reviews;
import io.podmuster.testing.WebhookClient;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
@TestProfile(LocalServer.Open.class)
class RoutesTest extends ServerCase {
  private WebhookClient client;

  @BeforeEach
  void connect() {
    client = server.client();
  }

  @ParameterizedTest
  @CsvSource({
    "GET /mutate, 405, POST",
    "HEAD /mutate, 405, POST",
    "OPTIONS /mutate, 405, POST",
    "PUT /validate, 405, POST",
    "OPTIONS /validate, 405, POST",
    "POST /logs/team-a/train-0, 405, GET",
    "HEAD /logs/team-a/train-0, 405, GET",
    "OPTIONS /logs/team-a/train-0, 405, GET"
  })
  void aRouteTakesOneMethod(String request, int status, String allowed) throws IOException {
    assertThat(answerTo(request))
        .startsWith("HTTP/1.1 " + status)
        .containsIgnoringCase("\r\nAllow: " + allowed + "\r\n");
  }

  @ParameterizedTest
  @CsvSource({
    "POST /, 404",
    "OPTIONS /, 404",
    "POST /mutate/pods, 404",
    "POST /validate/, 400",
    "GET /logs/team-a, 404",
    "POST /logs/team-a/train-0/main, 404",
    "PUT /other, 404",
    "GET /readyz, 404",
    "GET /metrics, 404"
  })
  void onlyAWebhooksPathIsReadAsAReview(String request, int status) throws IOException {
    assertThat(answerTo(request)).startsWith("HTTP/1.1 " + status);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Accept: application/json, */*",
        "Accept: text/html",
        "Accept: ;;",
        "Content-Type: application/x-www-form-urlencoded",
        "Content-Type: ;;"
      })
  void aReviewIsJsonWhateverItsHeadersSay(String header) throws IOException {
    assertThat(answerTo("POST /validate", FAULTY_JOB, header))
        .startsWith("HTTP/1.1 200")
        .containsIgnoringCase("\r\nContent-Type: application/json\r\n")
        .contains("dra.dangling-claim");
  }

  @Test
  void aCallerThatAsksFirstIsToldOnceToSendItsBody() throws IOException {
    assertThat(answerTo("POST /validate", FAULTY_JOB, "Expect: 100-continue"))
        .startsWith("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200");
  }

  @Test
  void withoutAClusterThereAreNoLogs() throws IOException {
    assertThat(answerTo("GET /logs/team-a/train-0"))
        .startsWith("HTTP/1.1 404")
        .contains("\"kind\":\"Status\"", "this server runs without a cluster");
  }

  @Test
  void aCallerThatIsRefusedALogIsAskedToCloseItsConnection() throws IOException {
    SSLSocket socket = client.connect();
    WebhookClient.write(socket, "GET /logs/team-a/train-0 HTTP/1.1\r\nHost: localhost\r\n\r\n");

    assertThat(WebhookClient.upload(socket, new byte[0])).containsIgnoringCase("Connection: close");
  }

  @Test
  void anUnknownKindIsAllowedAndAddsNoSeries() {
    Answer answer =
        client.post("/validate", Reviews.toCreate("{apiVersion: example.org/v1, kind: Gadget}"));

    assertThat(answer.body().at("/response/allowed").asBoolean()).isTrue();
    assertThat(server.management.text("/metrics").orElseThrow())
        .doesNotContain("Gadget")
        .contains("podmuster_reviews_total{kind=\"other\",outcome=\"allowed\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"0\"", "\"1099511627776\"", "[]"})
  void anImpossibleSizeIsDeniedAtItsField(String size) {
    Answer answer = client.post("/mutate", leaderWith("0").replace("\"2\"", size));

    assertThat(answer.body().at("/response/status/message").asText())
        .contains("metadata.annotations[leaderworkerset.sigs.k8s.io/size]", "Fix: ");
  }

  @Test
  void settingsReloadAndABrokenFileKeepsTheLastGoodOnes() {
    BooleanSupplier allowed =
        () -> client.post("/validate", FAULTY_JOB).body().at("/response/allowed").asBoolean();

    server.writeSettings("rules: {dra.dangling-claim: warn, dra.unheard-of: deny}");
    Await.until("a warning in place of the denial", allowed);
    server.writeSettings("rulez: {}");
    Await.until(
        "the fault to show", () -> server.management.metric("podmuster_settings_valid") == 0);

    assertThat(allowed.getAsBoolean()).isTrue();
    assertThat(server.log())
        .contains("dra.unheard-of, but this release has no such rule", "rulez: unknown setting");
    server.writeSettings("");
    Await.until("the denial to return", () -> !allowed.getAsBoolean());
  }

  private String answerTo(String request) throws IOException {
    return answerTo(request, "", "Accept: */*");
  }

  private String answerTo(String request, String body, String header) throws IOException {
    SSLSocket socket = client.connect();
    WebhookClient.write(
        socket,
        String.join(
            "\r\n",
            request + " HTTP/1.1",
            "Host: localhost",
            "Connection: close",
            "Content-Length: " + body.length(),
            header,
            "",
            body));
    return WebhookClient.rest(socket);
  }
}
