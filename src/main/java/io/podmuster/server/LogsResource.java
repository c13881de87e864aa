package io.podmuster.server;

import io.podmuster.offload.LogRelay;
import io.smallrye.common.annotation.NonBlocking;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;
import org.jboss.resteasy.reactive.RestResponse.ResponseBuilder;

/** The log of an offloaded pod, streamed. */
@Path("/logs/{namespace}/{pod}")
@NonBlocking
public final class LogsResource {
  private static final long WRITE_TIMEOUT_SECONDS = 60;

  private final Optional<LogRelay> relay;

  LogsResource(Optional<LogRelay> relay) {
    this.relay = relay;
  }

  @GET
  public CompletionStage<RestResponse<byte[]>> read(
      @RestPath String namespace, @RestPath String pod, RoutingContext call) {
    HttpServerRequest request = call.request();
    Map<String, String> parameters = new HashMap<>();
    call.queryParams().forEach(entry -> parameters.put(entry.getKey(), entry.getValue()));
    String credentials =
        Stream.of(LogRelay.HEADER, "Authorization")
            .map(request::getHeader)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse("");
    String address = request.connection().remoteAddress().hostAddress();
    Caller caller = new Caller(call.response(), request.version(), new CompletableFuture<>());
    relay.ifPresentOrElse(
        logs -> logs.serve(namespace, pod, parameters, address, credentials, caller),
        () -> caller.refuse(404, "this server runs without a cluster"));
    return caller.result();
  }

  /**
   * Writes a log to the response itself, so that a slow reader holds the site back.
   *
   * @param result ends the response. Quarkus cancels it if the connection closes first
   */
  private record Caller(
      HttpServerResponse response,
      HttpVersion version,
      CompletableFuture<RestResponse<byte[]>> result)
      implements LogRelay.Response {
    /** As a Kubernetes Status, which clients of the API server's proxy know how to show. */
    @Override
    public void refuse(int status, String message) {
      ResponseBuilder<byte[]> refusal = HttpAnswer.failure(status, message).toResponse();
      // The webhooks need the connections that a refused caller would leave idle.
      if (version != HttpVersion.HTTP_2) {
        refusal.header("Connection", "close");
      }
      result.complete(refusal.build());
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
        result.complete(RestResponse.ok());
      } else {
        response.reset();
      }
    }

    @Override
    public boolean isClosed() {
      return result.isCancelled();
    }

    @Override
    public void onClose(Runnable action) {
      result.whenComplete(
          (answer, failure) -> {
            if (result.isCancelled()) {
              action.run();
            }
          });
    }
  }
}
