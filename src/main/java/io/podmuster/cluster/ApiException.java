package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import java.time.Duration;
import java.util.Optional;

/**
 * A call to the API server failed. The message is the server's own, and never holds a request body.
 */
public final class ApiException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** API Priority and Fairness asks for 32 s at most, but a webhook may name any number. */
  private static final long LONGEST_RETRY_SECONDS = 60;

  private final int code;
  private final transient Field status;
  private final long retrySeconds;

  ApiException(int code, Field status) {
    this(code, status, "");
  }

  /** The header counts seconds. Without one the Status may, as it does inside a watch. */
  ApiException(int code, Field status, String retryAfterHeader) {
    super(status.get("message").textOr("the API server answered " + code), null, false, false);
    this.code = code;
    this.status = status;
    this.retrySeconds =
        retryAfterHeader.matches("\\d{1,18}")
            ? Long.parseLong(retryAfterHeader)
            : status.get("details", "retryAfterSeconds").numberOr(-1);
  }

  ApiException(String message, Throwable cause) {
    super(message, cause);
    this.code = 0;
    this.status = Field.ABSENT;
    this.retrySeconds = -1;
  }

  /** For a call that failed within this process. */
  public static ApiException unsent(RuntimeException cause) {
    return new ApiException("the call could not be made: " + cause, cause);
  }

  static ApiException notServed(Kind kind) {
    return new ApiException(
        404,
        Field.of(Json.object().put("message", "the cluster does not serve " + kind.resource())));
  }

  static ApiException tooLarge(ReceivedObject item) {
    return new ApiException(413, Field.of(Json.object().put("message", item.problem())));
  }

  static Throwable innermost(Throwable failure) {
    return failure.getCause() == null ? failure : innermost(failure.getCause());
  }

  /** The HTTP status; 0 if no answer came, in which case a write may or may not have happened. */
  public int code() {
    return code;
  }

  /** The server's Status object, with {@code reason} and {@code details.causes}. */
  public Field status() {
    return status;
  }

  /** How long the server asked to be left alone with this call, from one second to one minute. */
  public Optional<Duration> retryAfter() {
    return retrySeconds < 0
        ? Optional.empty()
        : Optional.of(
            Duration.ofSeconds(Math.max(1, Math.min(retrySeconds, LONGEST_RETRY_SECONDS))));
  }

  /** The API server puts these words before whatever an admission webhook answers. */
  boolean isFromWebhook() {
    return status.get("message").text().contains("admission webhook \"");
  }

  public boolean isTooLarge() {
    return code == 413;
  }

  public boolean isNotFound() {
    return code == 404;
  }

  /** The object exists already, or has changed since it was read. */
  public boolean isConflict() {
    return code == 409;
  }

  /**
   * A patch that carries a uid met no object, or a successor of its name, which answers 422. A
   * webhook can answer the same, so only a read proves it.
   */
  public boolean isGoneOrReplaced() {
    return isNotFound()
        || status.get("details", "causes").items().stream()
            .anyMatch(cause -> cause.get("field").is("metadata.uid"));
  }

  public boolean isForbidden() {
    return code == 401 || code == 403;
  }
}
