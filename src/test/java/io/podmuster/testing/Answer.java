package io.podmuster.testing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** What the API server said, with the admission warnings that came along. */
public record Answer(int code, JsonNode body, List<String> warnings) {
  public boolean ok() {
    return code / 100 == 2;
  }

  /** The reason for a refusal; empty after a success. */
  public String message() {
    return body.path("message").asText();
  }

  /** The body, once the request is known to have succeeded. */
  public JsonNode succeeded() {
    if (!ok()) {
      throw new AssertionError("The API server answered " + code + ": " + body);
    }
    return body;
  }
}
