package io.podmuster.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.Answer;
import io.podmuster.e2e.harness.Await;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Identity;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.testing.Reviews;
import java.io.ByteArrayInputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The replica runs with the heap that the launcher ships. */
class BadInputIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final int SEVEN_MIB = 7 << 20;
  private static final String LEADER =
      """
      apiVersion: v1
      kind: Pod
      metadata:
        name: serve-0
        labels: {leaderworkerset.sigs.k8s.io/name: serve, leaderworkerset.sigs.k8s.io/worker-index: "0"}
        annotations: {leaderworkerset.sigs.k8s.io/size: "2"}
      spec: {subdomain: serve, containers: [{name: main, image: server}], extra: HOLE}
      """;

  private Replica replica;
  private WebhookClient client;
  private int logLength;

  @BeforeEach
  void connect() {
    replica = e2e.podmuster().replica();
    client = new WebhookClient(replica.port(), Identity.trusting(e2e.podmuster().caBundle()));
    logLength = replica.process().log().length();
  }

  @AfterEach
  void theNextReviewIsServed() {
    assertThat(client.post("/mutate", leaderWith("0")).body().at("/response/patchType").asText())
        .isEqualTo("JSONPatch");
    assertThat(replica.process().log().substring(logLength)).doesNotContain("\tat ", "ERROR");
    Await.until(
        "the budget to be free", () -> replica.metric("podmuster_review_memory_bytes") == 0);
  }

  @ParameterizedTest
  @EnumSource(HttpClient.Version.class)
  void whatIsNoReviewGetsAClearAnswer(HttpClient.Version version) {
    client =
        new WebhookClient(replica.port(), Identity.trusting(e2e.podmuster().caBundle()), version);
    double before = replica.metric("podmuster_reviews_total", "outcome=\"invalid\"");

    for (String path : List.of("/mutate", "/validate")) {
      assertRefused(path, "", 400, "the body is not a JSON object");
      assertRefused(path, "{\"request\":", 400, "the body is not JSON: it ends early");
      assertRefused(
          path, leaderWith("0").replace("\"CREATE\"", "[]"), 400, "request.operation must be");
      assertRefused(
          path,
          leaderWith("[".repeat(300) + "]".repeat(300)),
          400,
          "nests more than 256 levels deep");
    }
    assertRefused("/validate", " ".repeat((8 << 20) + 1), 413, "the body is larger than 8 MiB");

    assertThat(replica.metric("podmuster_reviews_total", "outcome=\"invalid\""))
        .isEqualTo(before + 9);
  }

  @Test
  void aBodyOfUndeclaredLengthHasTheSameLimit() {
    assertThat(chunked(leaderWith("\"" + "x".repeat(300_000) + "\""))).isEqualTo(200);
    assertThat(chunked(" ".repeat(9 << 20))).isEqualTo(413);
  }

  @Test
  void anUnknownKindIsAllowedAndAddsNoSeries() {
    Answer answer =
        client.post("/validate", Reviews.toCreate("{apiVersion: example.org/v1, kind: Gadget}"));

    assertThat(answer.body().at("/response/allowed").asBoolean()).isTrue();
    assertThat(replica.metrics())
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
  void fiftyHugeReviewsAreServedOrShedWhileOrdinaryOnesPass() {
    List<byte[]> bodies =
        Stream.of(
                "\"" + "x".repeat(SEVEN_MIB) + "\"",
                "[" + "{},".repeat(SEVEN_MIB / 3) + "0]",
                "["
                    + "{\"a\":{\"b\":{\"c\":\"%s\"}}},"
                        .formatted("x".repeat(130))
                        .repeat(SEVEN_MIB / 150)
                    + "0]")
            .map(value -> leaderWith(value).getBytes(StandardCharsets.UTF_8))
            .toList();

    List<CompletableFuture<HttpResponse<String>>> calls =
        IntStream.range(0, 50)
            .mapToObj(
                i -> client.send(i % 2 == 0 ? "/mutate" : "/validate", streamed(bodies.get(i % 3))))
            .toList();
    do {
      assertThat(client.post("/mutate", leaderWith("0")).code()).isEqualTo(200);
    } while (!calls.stream().allMatch(CompletableFuture::isDone));

    // On a busy machine an upload can miss its deadline, and then loses its connection.
    List<HttpResponse<String>> answers =
        calls.stream()
            .filter(call -> !call.isCompletedExceptionally())
            .map(CompletableFuture::join)
            .toList();
    assertThat(answers).extracting(HttpResponse::statusCode).isSubsetOf(200, 408, 413, 429);
    assertThat(answers)
        .filteredOn(answer -> answer.statusCode() == 429)
        .allMatch(answer -> answer.headers().firstValue("Retry-After").isPresent());
    assertThat(replica.metric("podmuster_reviews_total", "outcome=\"shed\"")).isPositive();
    assertThat(bodies)
        .extracting(body -> client.send("/mutate", streamed(body)).join().statusCode())
        .containsExactly(200, 413, 200);
  }

  @Test
  void aSmallBodyCannotGrowIntoAHugeAnswer() {
    String containers =
        leaderWith("0").replace("\"containers\":[", "\"containers\":[" + "{},".repeat(190_000));

    assertRefused(
        "/mutate", containers, 413, "the patch for this object would be larger than 3 MiB");
    assertThat(client.post("/validate", containers).body().at("/response/status/message").asText())
        .hasSizeLessThan(300_000);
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

  /** Unlike a byte array publisher, this makes no copy for each request. */
  private static BodyPublisher streamed(byte[] body) {
    return BodyPublishers.fromPublisher(
        BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)), body.length);
  }

  private static String leaderWith(String json) {
    return Reviews.toCreate(LEADER).toString().replace("\"HOLE\"", json);
  }
}
