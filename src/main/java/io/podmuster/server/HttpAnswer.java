package io.podmuster.server;

import io.podmuster.json.Json;
import jakarta.ws.rs.core.MediaType;
import org.jboss.resteasy.reactive.RestResponse.ResponseBuilder;

/** An HTTP answer with a JSON body. */
record HttpAnswer(int status, @SuppressWarnings("ArrayRecordComponent") byte[] body) {
  static final int OK = 200;
  static final int BUSY = 429;
  static final int TIMED_OUT = 408;

  /** A Kubernetes Status, whose message the API server quotes to its own caller. */
  static HttpAnswer failure(int status, String message) {
    return new HttpAnswer(
        status,
        Json.bytes(
            Json.object()
                .put("apiVersion", "v1")
                .put("kind", "Status")
                .put("status", "Failure")
                .put("code", status)
                .put("message", message)));
  }

  ResponseBuilder<byte[]> toResponse() {
    return ResponseBuilder.<byte[]>create(status)
        .entity(body)
        .type(MediaType.APPLICATION_JSON_TYPE);
  }
}
