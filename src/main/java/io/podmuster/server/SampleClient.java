package io.podmuster.server;

import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpResponseExpectation;
import io.vertx.core.net.SSLEngineOptions;
import java.net.InetSocketAddress;
import org.jspecify.annotations.NullMarked;

/**
 * Posts the reviews of {@link Samples} to a server that the caller itself runs, so it checks no
 * certificate.
 */
@NullMarked
public final class SampleClient implements AutoCloseable {
  private final HttpClient client;

  public SampleClient(Vertx vertx, InetSocketAddress server, SSLEngineOptions engine) {
    client =
        vertx.createHttpClient(
            new HttpClientOptions()
                .setDefaultHost(server.getAddress().getHostAddress())
                .setDefaultPort(server.getPort())
                .setSsl(true)
                .setSslEngineOptions(engine)
                .setTrustAll(true)
                .setVerifyHost(false));
  }

  /** Fails unless the answer is 200. */
  public Future<Buffer> post(String path, byte[] review, MultiMap headers) {
    return client
        .request(HttpMethod.POST, path + "?timeout=5s")
        .compose(
            request -> {
              request.headers().addAll(headers);
              return request
                  .putHeader("Content-Type", "application/json")
                  // Vert.x would name an IPv6 address without its brackets.
                  .putHeader("Host", "localhost")
                  .send(Buffer.buffer(review))
                  .expecting(HttpResponseExpectation.SC_OK)
                  .compose(HttpClientResponse::body);
            });
  }

  @Override
  public void close() {
    client.close();
  }
}
