package io.podmuster.server.quarkus;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Reviews;
import jakarta.inject.Inject;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Whatever a test sends, the server must serve the next review and keep no memory. */
abstract class ServerCase {
  @Inject LocalServer server;

  @BeforeEach
  void awaitReadiness() {
    server.startTest();
  }

  @AfterEach
  void theNextReviewIsServed() {
    Answer next = server.clientAs(server.apiServer).post("/mutate", Reviews.leaderWith("0"));

    assertThat(next.body().at("/response/patchType").asText()).isEqualTo("JSONPatch");
    assertThat(server.log()).doesNotContainPattern("ERROR (?!Keeping the last good)|\\tat ");
    Await.until(
        "the budget to be free",
        () -> server.management.metric("podmuster_review_memory_bytes") == 0);
  }
}
