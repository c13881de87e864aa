package io.podmuster.server;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/**
 * {@code POST /mutate} and {@code POST /validate}, on the event loop. They take bytes and give
 * bytes, so a REST layer would have nothing to do, and would add a tenth to the cost of a review.
 */
@Singleton
final class AdmissionRoutes {
  private static final CharSequence JSON = HttpHeaders.createOptimized("application/json");

  private final ReviewHandler reviews;
  private final IdleConnections connections;

  AdmissionRoutes(ReviewHandler reviews, IdleConnections connections) {
    this.reviews = reviews;
    this.connections = connections;
  }

  void register(@Observes Router router) {
    for (WebhookRoute webhook : WebhookRoute.values()) {
      router.post("/" + webhook).handler(context -> serve(webhook, context.request()));
    }
  }

  private void serve(WebhookRoute webhook, HttpServerRequest request) {
    connections.busy(request);
    reviews.answer(webhook, request).thenAccept(answer -> respond(request, answer));
  }

  private void respond(HttpServerRequest request, HttpAnswer answer) {
    HttpServerResponse response =
        request.response().setStatusCode(answer.status()).putHeader(HttpHeaders.CONTENT_TYPE, JSON);
    if (answer.status() == HttpAnswer.BUSY) {
      // The API server repeats a call only if it is told when.
      response.putHeader("Retry-After", "1");
    }
    connections.answered(request);
    if (answer.status() == HttpAnswer.TIMED_OUT && request.version() != HttpVersion.HTTP_2) {
      response
          .putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE)
          .end(Buffer.buffer(answer.body()))
          .onComplete(unused -> request.connection().close());
    } else {
      response.end(Buffer.buffer(answer.body()));
    }
  }
}
