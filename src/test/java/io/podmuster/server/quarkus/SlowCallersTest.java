package io.podmuster.server.quarkus;

import static io.podmuster.testing.Reviews.FAULTY_JOB;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.WebhookClient;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;

@QuarkusTest
@TestProfile(LocalServer.Guarded.class)
class SlowCallersTest extends ServerCase {

  @Test
  void slowClientsAreCutOffAndHoldNobodyUp() throws IOException {
    WebhookClient client = server.clientAs(server.apiServer);
    List<SSLSocket> slow = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      slow.add(client.begin("/validate", 7 << 20, " ".repeat(i % 2 == 0 ? 10 : 200_000)));
    }
    client.begin("/validate", 1000, "{").close();

    client.post("/validate", FAULTY_JOB).succeeded();
    for (SSLSocket socket : slow) {
      assertThat(WebhookClient.rest(socket))
          .containsAnyOf(
              "the body did not arrive within 3000 ms", "too many reviews are in flight");
    }
    assertThat(server.management.metric("podmuster_review_memory_bytes")).isZero();
  }

  @Test
  void aBodyThatComesLateGets408AndLosesItsConnection() throws IOException {
    SSLSocket late = server.clientAs(server.apiServer).begin("/mutate", 1000, "{");

    assertThat(WebhookClient.rest(late))
        .startsWith("HTTP/1.1 408")
        .containsIgnoringCase("Connection: close");
  }
}
