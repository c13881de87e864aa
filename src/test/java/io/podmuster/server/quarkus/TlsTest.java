package io.podmuster.server.quarkus;

import static io.podmuster.testing.Reviews.FAULTY_JOB;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Await;
import io.podmuster.testing.Identity;
import io.podmuster.testing.Scratch;
import io.podmuster.testing.WebhookClient;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import java.io.IOException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;

@QuarkusTest
@TestProfile(LocalServer.Guarded.class)
class TlsTest extends ServerCase {

  @Test
  void onlyTheNamedClientMaySendReviews() {
    assertThat(server.clientAs(server.apiServer).post("/mutate", FAULTY_JOB).code()).isEqualTo(200);
    assertThat(server.clientAs(server.neighbour).post("/mutate", FAULTY_JOB).code()).isEqualTo(403);
    assertThat(server.clientAs(Identity.generate()).post("/mutate", FAULTY_JOB).code())
        .isEqualTo(403);
    assertThat(server.client().post("/validate", FAULTY_JOB).message())
        .contains("client certificate");
  }

  @Test
  void theLogRouteNeedsNoClientCertificate() throws IOException {
    SSLSocket socket = server.client().connect();
    WebhookClient.write(
        socket,
        "GET /logs/team-a/train-0 HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");

    assertThat(WebhookClient.rest(socket)).contains("this server runs without a cluster");
  }

  @Test
  void aNewCertificateIsServedOnceItsKeyHasArrived() {
    Identity next = Identity.generate();
    WebhookClient connected = server.clientAs(server.apiServer);
    connected.post("/mutate", FAULTY_JOB).succeeded();

    Scratch.write(server.folder.resolve("tls.crt"), next.certificate());
    Await.until(
        "the mismatch to show",
        () ->
            server.management.metric("podmuster_certificate_errors_total", "source=\"files\"") > 0);
    server.clientAs(server.apiServer).post("/mutate", FAULTY_JOB).succeeded();

    server.serve(next);
    server.clientAs(server.apiServer).post("/mutate", FAULTY_JOB).succeeded();
    connected.post("/mutate", FAULTY_JOB).succeeded();
  }
}
