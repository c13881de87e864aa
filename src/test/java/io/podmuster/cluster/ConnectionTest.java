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
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionTest {
  private final AtomicInteger handshakes = new AtomicInteger();

  @ParameterizedTest
  @CsvSource({"RSA, 2048", "EC, 256", "EC, 384", "EC, 521", "Ed25519, 255"})
  void aServerMayHaveAnyKeyThatGoCanServeAndIsStillVerified(String algorithm, int bits)
      throws IOException {
    Identity serving = Identity.withKey(algorithm, bits);
    try (SSLServerSocket server = listen(serving)) {
      Threads.start("tls-server", () -> serve(server));

      assertThat(call(server, serving).get("kind").text()).isEqualTo("APIVersions");
      assertThatExceptionOfType(ApiException.class)
          .isThrownBy(() -> call(server, Identity.generate()))
          .withMessageContaining("unable to find valid certification path");
    }
  }

  @Test
  void anAlertAboutSomethingElseIsNotTriedWithOtherTls() throws IOException {
    Identity serving = Identity.generate();
    try (SSLServerSocket server = listen(serving)) {
      server.setNeedClientAuth(true);
      server.setEnabledProtocols(new String[] {"TLSv1.3"});
      Threads.start("tls-server", () -> serve(server));

      assertThatExceptionOfType(ApiException.class).isThrownBy(() -> call(server, serving));
      assertThat(handshakes).hasValue(1);
    }
  }

  private static SSLServerSocket listen(Identity serving) throws IOException {
    return (SSLServerSocket)
        serving
            .serving()
            .getServerSocketFactory()
            .createServerSocket(0, 4, InetAddress.getByName("127.0.0.1"));
  }

  /** Like Go's server, and unlike the JDK's HttpsServer, a socket says why a handshake failed. */
  private void serve(ServerSocket server) {
    String body = "{\"kind\": \"APIVersions\"}";
    while (!server.isClosed()) {
      try (Socket caller = server.accept()) {
        handshakes.incrementAndGet();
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
