package io.podmuster.offload;

/** A request for logs gets an error status, with a message for the caller. */
final class LogRefusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;

  LogRefusal(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  int status() {
    return status;
  }
}
