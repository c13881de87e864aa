package io.podmuster.server;

/** A request that is turned away before it is judged. */
final class Rejection extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;

  Rejection(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  static Rejection busy() {
    return new Rejection(HttpAnswer.BUSY, "too many reviews are in flight; try again");
  }

  int status() {
    return status;
  }
}
