package io.podmuster.server;

import io.smallrye.common.annotation.NonBlocking;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestResponse;

/** The admission routes. They read the body themselves, so that it counts against the budget. */
@Path("/")
@NonBlocking
public final class AdmissionResource {
  private final Reviews reviews;
  private final IdleConnections connections;

  AdmissionResource(Reviews reviews, IdleConnections connections) {
    this.reviews = reviews;
    this.connections = connections;
  }

  @POST
  @Path("mutate")
  public CompletionStage<RestResponse<byte[]>> mutate(HttpServerRequest request) {
    connections.busy(request);
    return reviews.answer(Webhook.MUTATE, request).thenApply(answer -> respond(request, answer));
  }

  @POST
  @Path("validate")
  public CompletionStage<RestResponse<byte[]>> validate(HttpServerRequest request) {
    connections.busy(request);
    return reviews.answer(Webhook.VALIDATE, request).thenApply(answer -> respond(request, answer));
  }

  private RestResponse<byte[]> respond(HttpServerRequest request, Answer answer) {
    RestResponse.ResponseBuilder<byte[]> response =
        RestResponse.ResponseBuilder.<byte[]>create(answer.status())
            .entity(answer.body())
            .type(MediaType.APPLICATION_JSON_TYPE);
    if (answer.status() == Answer.BUSY) {
      // The API server repeats a call only if it is told when.
      response.header("Retry-After", "1");
    }
    if (answer.status() == Answer.TIMED_OUT && request.version() != HttpVersion.HTTP_2) {
      response.header("Connection", "close");
      request.response().endHandler(unused -> request.connection().close());
    }
    connections.answered(request);
    return response.build();
  }
}
