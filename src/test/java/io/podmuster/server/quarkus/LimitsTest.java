package io.podmuster.server.quarkus;

import static io.podmuster.testing.Reviews.FAULTY_JOB;
import static io.podmuster.testing.Reviews.leaderWith;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.WebhookClient;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@QuarkusTest
@TestProfile(LocalServer.Open.class)
class LimitsTest extends ServerCase {
  private WebhookClient client;

  @BeforeEach
  void connect() {
    client = server.client();
  }

  @ParameterizedTest
  @EnumSource(HttpClient.Version.class)
  void whatIsNoReviewGetsAClearAnswer(HttpClient.Version version) {
    client = server.client(version);
    double before = server.management.metric("podmuster_reviews_total", "outcome=\"invalid\"");

    for (String path : List.of("/mutate", "/validate")) {
      assertRefused(path, "", 400, "the body is not a JSON object");
      assertRefused(path, "{\"request\":", 400, "the body is not JSON: it ends early");
      assertRefused(
          path, leaderWith("0").replace("\"CREATE\"", "[]"), 400, "request.operation must be");
      assertRefused(path, "{\"a\":" + "[".repeat(300), 400, "it ends early");
    }
    assertRefused("/validate", " ".repeat((8 << 20) + 1), 413, "the body is larger than 8 MiB");

    assertThat(server.management.metric("podmuster_reviews_total", "outcome=\"invalid\""))
        .isEqualTo(before + 9);
  }

  @Test
  void aBodyOfUndeclaredLengthHasTheSameLimit() {
    assertThat(chunked(leaderWith("\"" + "x".repeat(300_000) + "\""))).isEqualTo(200);
    assertThat(chunked(" ".repeat(9 << 20))).isEqualTo(413);
  }

  @Test
  void aBodyOfMoreThan64MibIsNotWaitedFor() throws IOException {
    assertThat(WebhookClient.rest(client.begin("/mutate", (64 << 20) + 1, "")))
        .startsWith("HTTP/1.1 413");
  }

  @Test
  void aReviewThatFindsNoMemoryIsToldWhenToTryAgainAndAHangUpFreesIt() throws IOException {
    String beginning = " ".repeat(300_000);
    List<SSLSocket> uploads = new ArrayList<>();
    // Each claims the length that it declares. Large reviews share two thirds of the budget.
    long fitting = Math.max(16 << 20, Runtime.getRuntime().maxMemory() / 16) / 3 * 2 / (7 << 20);
    for (int i = 1; i <= fitting; i++) {
      uploads.add(client.begin("/validate", 7 << 20, inNamespace("team-" + i) + beginning));
      long claimed = i * (7L << 20);
      Await.until(
          "the claim", () -> server.management.metric("podmuster_review_memory_bytes") == claimed);
    }

    SSLSocket late = client.begin("/validate", 7 << 20, inNamespace("late") + beginning);

    assertThat(WebhookClient.upload(late, new byte[0]))
        .startsWith("HTTP/1.1 429")
        .contains("Retry-After: 1");
    client.post("/validate", FAULTY_JOB).succeeded();
    for (SSLSocket upload : uploads) {
      upload.close();
    }
  }

  private static String inNamespace(String namespace) {
    return "{\"request\": {\"namespace\": \"" + namespace + "\", \"object\":";
  }

  private void assertRefused(String path, String body, int code, String message) {
    Answer answer = client.post(path, body);
    assertThat(answer.code()).isEqualTo(code);
    assertThat(answer.message()).contains(message);
  }

  private int chunked(String body) {
    return client
        .send("/mutate", BodyPublishers.fromPublisher(BodyPublishers.ofString(body)))
        .join()
        .statusCode();
  }
}
