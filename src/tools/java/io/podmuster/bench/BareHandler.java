package io.podmuster.bench;

import io.podmuster.testing.Daemon;
import io.podmuster.testing.Scratch;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A Quarkus webhook that does next to nothing, with Podmuster's collector and no limit to slow it.
 */
final class BareHandler implements AutoCloseable {
  private final int port = Scratch.freePort();
  private final Style style;
  private final Daemon process;

  enum Style {
    /** A REST resource, as most are written. The targets refer to this one. */
    REST,
    /** A Vert.x route, with pooled TLS buffers like Podmuster's. */
    ROUTE
  }

  BareHandler(Path tlsDir, Style style) {
    this.style = style;
    process =
        new Daemon(
            "floor",
            List.of(
                Usage.jdkProgram("java"),
                "-XX:+UseSerialGC",
                "-Dfloor.route=" + (style == Style.ROUTE),
                "-Dquarkus.http.host=127.0.0.1",
                "-Dquarkus.http.ssl-port=" + port,
                "-Dquarkus.http.insecure-requests=disabled",
                "-Dquarkus.http.http2=false",
                "-Dquarkus.http.ssl.certificate.files=" + tlsDir.resolve("tls.crt"),
                "-Dquarkus.http.ssl.certificate.key-files=" + tlsDir.resolve("tls.key"),
                "-jar",
                "target/floor/quarkus-app/quarkus-run.jar"),
            Map.of());
    process.await("the bare handler", () -> process.log().contains("Listening on"));
  }

  Webhook webhook() {
    return new Webhook(
        URI.create("https://127.0.0.1:" + port + (style == Style.ROUTE ? "/route" : "/review")),
        new Usage(process.pid()));
  }

  @Override
  public void close() {
    process.close();
  }
}
