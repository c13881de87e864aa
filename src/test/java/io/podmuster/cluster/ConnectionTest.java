package io.podmuster.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.podmuster.e2e.harness.Access;
import io.podmuster.json.Field;
import io.podmuster.testing.Identity;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionTest {
  @ParameterizedTest
  @CsvSource({"RSA, 2048", "EC, 256", "EC, 384", "EC, 521", "Ed25519, 255"})
  void aServerMayHaveAnyKeyThatGoCanServeAndIsStillVerified(String algorithm, int bits)
      throws IOException {
    Identity serving = Identity.withKey(algorithm, bits);
    try (ServerSocket server =
        serving
            .serving()
            .getServerSocketFactory()
            .createServerSocket(0, 4, InetAddress.getByName("127.0.0.1"))) {
      Threads.start("tls-server", () -> serve(server));

      assertThat(call(server, serving).get("kind").text()).isEqualTo("APIVersions");
      assertThatExceptionOfType(ApiException.class)
          .isThrownBy(() -> call(server, Identity.generate()))
          .withMessageContaining("unable to find valid certification path");
    }
  }

  /** Like Go's server, and unlike the JDK's HttpsServer, a socket says why a handshake failed. */
  private static void serve(ServerSocket server) {
    String body = "{\"kind\": \"APIVersions\"}";
    while (!server.isClosed()) {
      try (Socket caller = server.accept()) {
        caller.getInputStream().read(new byte[4096]);
        caller
            .getOutputStream()
            .write(
                ("HTTP/1.1 200 OK\r\nContent-Length: " + body.length() + "\r\n\r\n" + body)
                    .getBytes(StandardCharsets.UTF_8));
      } catch (IOException e) {
        // The caller reports a failed handshake.
      }
    }
  }

  private static Field call(ServerSocket server, Identity trusted) {
    Access access =
        new Access("https://127.0.0.1:" + server.getLocalPort(), trusted.certificate(), "token");
    try (Cluster cluster = Cluster.connect(access.writeKubeconfig(), null)) {
      return cluster.request("GET", "/api", null, Duration.ofSeconds(30));
    }
  }
}
