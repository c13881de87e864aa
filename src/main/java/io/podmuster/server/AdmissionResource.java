package io.podmuster.server;

import io.smallrye.common.annotation.NonBlocking;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestResponse;
import org.jboss.resteasy.reactive.RestResponse.ResponseBuilder;

/**
 * The two webhooks. The methods take no body parameter, for which Quarkus would first hold the
 * whole body: {@link ReviewBody} reads it within the memory budget.
 */
@Path("/")
@NonBlocking
public final class AdmissionResource {
  private final ReviewHandler reviews;
  private final IdleConnections connections;

  AdmissionResource(ReviewHandler reviews, IdleConnections connections) {
    this.reviews = reviews;
    this.connections = connections;
  }

  @POST
  @Path("mutate")
  public CompletionStage<RestResponse<byte[]>> mutate(RoutingContext call) {
    return serve(WebhookRoute.MUTATE, call);
  }

  @POST
  @Path("validate")
  public CompletionStage<RestResponse<byte[]>> validate(RoutingContext call) {
    return serve(WebhookRoute.VALIDATE, call);
  }

  /** Quarkus cancels the last stage if the caller hangs up. The earlier ones free the memory. */
  private CompletionStage<RestResponse<byte[]>> serve(WebhookRoute webhook, RoutingContext call) {
    connections.busy(call.request());
    return reviews.answer(webhook, call.request()).thenApply(answer -> respond(call, answer));
  }

  private RestResponse<byte[]> respond(RoutingContext call, HttpAnswer answer) {
    HttpServerRequest request = call.request();
    ResponseBuilder<byte[]> response = answer.toResponse();
    if (answer.status() == HttpAnswer.BUSY) {
      // The API server repeats a call only if it is told when.
      response.header("Retry-After", "1");
    }
    if (answer.status() == HttpAnswer.TIMED_OUT && request.version() != HttpVersion.HTTP_2) {
      response.header("Connection", "close");
      call.addBodyEndHandler(unused -> request.connection().close());
    }
    connections.answered(request);
    return response.build();
  }
}
