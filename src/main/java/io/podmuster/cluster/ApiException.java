package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;

/**
 * A call to the API server failed. The message is the server's own, and never holds a request body.
 */
public final class ApiException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int code;
  private final transient Field status;

  ApiException(int code, Field status) {
    super(status.get("message").textOr("the API server answered " + code), null, false, false);
    this.code = code;
    this.status = status;
  }

  ApiException(String message, Throwable cause) {
    super(message, cause);
    this.code = 0;
    this.status = Field.ABSENT;
  }

  static ApiException notServed(Kind kind) {
    return new ApiException(
        404,
        Field.of(Json.object().put("message", "the cluster does not serve " + kind.resource())));
  }

  /** The HTTP status; 0 if no answer came, in which case a write may or may not have happened. */
  public int code() {
    return code;
  }

  /** The server's Status object, with {@code reason} and {@code details.causes}. */
  public Field status() {
    return status;
  }

  public boolean isNotFound() {
    return code == 404;
  }

  /** The object exists already, or has changed since it was read. */
  public boolean isConflict() {
    return code == 409;
  }

  /** A patch that carries a uid met no object, or a successor of its name, which answers 422. */
  public boolean isGoneOrReplaced() {
    return isNotFound()
        || status.get("details", "causes").items().stream()
            .anyMatch(cause -> cause.get("field").is("metadata.uid"));
  }

  public boolean isForbidden() {
    return code == 401 || code == 403;
  }
}
