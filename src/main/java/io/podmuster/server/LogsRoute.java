package io.podmuster.server;

import io.podmuster.offload.LogRelay;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** {@code GET /logs/{namespace}/{pod}}, streamed. */
@Singleton
final class LogsRoute {
  private static final long WRITE_TIMEOUT_SECONDS = 60;

  void register(@Observes Router router, Wiring wiring) {
    router.get("/logs/:namespace/:pod").handler(context -> serve(context, wiring.logs()));
  }

  private static void serve(RoutingContext context, Optional<LogRelay> relay) {
    HttpServerRequest request = context.request();
    Map<String, String> parameters = new HashMap<>();
    context.queryParams().forEach(entry -> parameters.put(entry.getKey(), entry.getValue()));
    String credentials =
        Stream.of(LogRelay.HEADER, "Authorization")
            .map(request::getHeader)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse("");
    Caller caller = new Caller(context.response(), request.version());
    relay.ifPresentOrElse(
        logs ->
            logs.serve(
                context.pathParam("namespace"),
                context.pathParam("pod"),
                parameters,
                request.connection().remoteAddress().hostAddress(),
                credentials,
                caller),
        () -> caller.refuse(404, "this server runs without a cluster"));
  }

  private record Caller(HttpServerResponse response, HttpVersion version)
      implements LogRelay.Response {
    /** As a Kubernetes Status, which clients of the API server's proxy know how to show. */
    @Override
    public void refuse(int status, String message) {
      // The webhooks need the connections that a refused caller would leave idle.
      if (version != HttpVersion.HTTP_2) {
        response.putHeader("Connection", "close");
      }
      response
          .setStatusCode(status)
          .putHeader("Content-Type", "application/json")
          .end(Buffer.buffer(HttpAnswer.failure(status, message).body()));
    }

    @Override
    public void start() {
      response
          .setChunked(true)
          .putHeader("Content-Type", "text/plain; charset=utf-8")
          .putHeader("X-Content-Type-Options", "nosniff");
      write(new byte[0]);
    }

    @Override
    public void write(byte[] chunk) {
      response
          .write(Buffer.buffer(chunk))
          .toCompletionStage()
          .toCompletableFuture()
          .orTimeout(WRITE_TIMEOUT_SECONDS, TimeUnit.SECONDS)
          .join();
    }

    /** A log that was cut short must not look whole. */
    @Override
    public void end(boolean isComplete) {
      if (isComplete) {
        response.end();
      } else {
        response.reset();
      }
    }

    @Override
    public boolean isClosed() {
      return response.closed();
    }

    @Override
    public void onClose(Runnable action) {
      response.closeHandler(unused -> action.run());
      if (response.closed()) {
        action.run();
      }
    }
  }
}
