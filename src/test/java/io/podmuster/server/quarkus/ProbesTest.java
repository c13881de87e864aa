package io.podmuster.server.quarkus;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Json;
import io.podmuster.testing.Await;
import io.podmuster.testing.Identity;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import java.net.http.HttpResponse;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
@TestProfile(LocalServer.Open.class)
class ProbesTest extends ServerCase {

  @ParameterizedTest
  @CsvSource({"/livez, 200", "/readyz, 200", "/metrics, 200", "/mutate, 404", "/logs/a/b, 404"})
  void theManagementPortHasOnlyProbesAndMetrics(String path, int status) {
    assertThat(get(path).statusCode()).isEqualTo(status);
  }

  @Test
  void anExpiredCertificateMakesTheServerUnreadyButNotDead() {
    // An attempt fails if the certificate expires before the server has read it.
    HttpResponse<String> readiness =
        Await.until("readiness to fail", this::afterExpiry, answer -> answer.statusCode() == 503);
    int liveness = get("/livez").statusCode();
    server.serve(Identity.generate());

    assertThat(Json.parse(readiness.body()).findValuesAsText("waitingFor"))
        .containsExactly("certificate");
    assertThat(liveness).isEqualTo(200);
    assertThat(get("/readyz").statusCode()).isEqualTo(200);
  }

  private HttpResponse<String> afterExpiry() {
    Instant end = Instant.now().plusSeconds(3);
    Identity.expiringAt(end).writeTo(server.folder);
    Await.until("the expiry", () -> Instant.now().isAfter(end));
    return get("/readyz");
  }

  private HttpResponse<String> get(String path) {
    return server.management.get(path).orElseThrow();
  }
}
