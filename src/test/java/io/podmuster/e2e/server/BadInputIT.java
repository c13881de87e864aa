package io.podmuster.e2e.server;

import static io.podmuster.testing.Reviews.leaderWith;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.cluster.Threads;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Identity;
import io.podmuster.testing.Reviews;
import io.podmuster.testing.Scratch;
import io.podmuster.testing.WebhookClient;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One server without a cluster, with the heap and the other JVM options that the launcher ships.
 */
class BadInputIT {
  private static final Identity SERVING = Identity.generate();
  private static final int SEVEN_MIB = 7 << 20;

  private static Replica replica;
  private final WebhookClient client =
      new WebhookClient(replica.port(), Identity.trusting(SERVING.certificate()));

  @BeforeAll
  static void start() {
    replica =
        Replica.alone(
                List.of("--no-cluster", "--tls-dir=" + SERVING.writeTo(Scratch.folder("tls"))),
                Map.of("PODMUSTER_JAVA_OPTS", "", "PODMUSTER_CONFIG_SERVER_BODY_TIMEOUT", "2m"))
            .awaitReady();
  }

  @AfterAll
  static void stop() {
    replica.kill();
  }

  @AfterEach
  void theNextReviewIsServed() {
    assertThat(client.post("/mutate", leaderWith("0")).body().at("/response/patchType").asText())
        .isEqualTo("JSONPatch");
    assertThat(replica.process().log()).doesNotContain("ERROR");
    Await.until(
        "the budget to be free", () -> replica.metric("podmuster_review_memory_bytes") == 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/mutate", "/validate"})
  void anObjectPastALimitIsRefusedWithAVerdict(String path) {
    assertThat(refusal(path, leaderWith("[".repeat(300) + "]".repeat(300))))
        .contains("[limit.too-large] spec.extra[0]", "nests more than 256 levels deep");
    String page = "\"" + "x".repeat(1 << 20) + "\"";
    for (String value :
        List.of("[" + (page + ",").repeat(9) + "0]", "\"" + "x".repeat(9 << 20) + "\"")) {
      assertThat(refusal(path, leaderWith(value)))
          .contains("[limit.too-large] spec.extra", "longer than 8 MiB");
    }
  }

  @Test
  void fiftyHugeReviewsAreServedOrShedWhileOrdinaryOnesPass() throws IOException {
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

    // The handshakes come first, since on a busy machine fifty at once would time out.
    client.post("/mutate", leaderWith("0")).succeeded();
    List<SSLSocket> callers = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      callers.add(client.begin(i % 2 == 0 ? "/mutate" : "/validate", bodies.get(i % 3).length, ""));
    }
    List<CompletableFuture<String>> calls =
        IntStream.range(0, 50)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> WebhookClient.upload(callers.get(i), bodies.get(i % 3)),
                        task -> Threads.start("caller", task)))
            .toList();
    Await.until(
        "fifty answers",
        () -> {
          client.post("/mutate", leaderWith("0")).succeeded();
          return calls.stream().allMatch(CompletableFuture::isDone);
        });

    assertThat(calls)
        .extracting(CompletableFuture::join)
        .allMatch(head -> head.matches("(?s)HTTP/1.1 (200|429.*Retry-After: 1).*"))
        .anyMatch(head -> head.startsWith("HTTP/1.1 429"))
        .anyMatch(head -> !head.startsWith("HTTP/1.1 429"));
    assertThat(bodies).map(this::statusWhenAlone).containsExactly("200", "200", "200");
  }

  @Test
  void aSmallBodyCannotGrowIntoAHugeAnswer() {
    String containers =
        leaderWith("0").replace("\"containers\":[", "\"containers\":[" + "{},".repeat(190_000));

    assertThat(refusal("/mutate", containers)).contains("[limit.too-large] spec.containers");
    assertThat(client.post("/validate", containers).body().at("/response/status/message").asText())
        .hasSizeLessThan(300_000);
  }

  @Test
  void aliasesInManyEnsembleMembersShareOneLimit() {
    String aliases =
        "{a: &a [{},{},{},{},{},{},{},{}], b: &b [*a,*a,*a,*a,*a,*a,*a,*a], c: &c [*b,*b,*b,*b,*b,*b,*b,*b],"
            + " d: &d [*c,*c,*c,*c,*c,*c,*c,*c], e: &e [*d,*d,*d,*d,*d,*d,*d,*d], f: *e}";
    String members =
        ("{ensemble: '" + aliases + "', minicluster: {spec: {size: 1, containers: [{image: a}]}}},")
            .repeat(300);

    Answer answer =
        client.post(
            "/validate",
            Reviews.toCreate(
                "{apiVersion: ensemble.flux-framework.org/v1alpha1, kind: Ensemble, metadata: {name: e}, spec: {members: ["
                    + members
                    + "]}}"));

    assertThat(answer.succeeded().at("/response/warnings").toString())
        .contains("The YAML was not checked");
  }

  private String refusal(String path, String body) {
    return client.post(path, body).succeeded().at("/response/status/message").asText();
  }

  private String statusWhenAlone(byte[] body) throws IOException {
    return WebhookClient.upload(client.begin("/mutate", body.length, ""), body).split(" ")[1];
  }
}
