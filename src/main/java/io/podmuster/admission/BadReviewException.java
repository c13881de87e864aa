package io.podmuster.admission;

/** A body that cannot be reviewed. The message is meant for the caller. */
public final class BadReviewException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;

  private BadReviewException(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  static BadReviewException malformed(String message) {
    return new BadReviewException(400, message);
  }

  static BadReviewException tooLarge(String message) {
    return new BadReviewException(413, message);
  }

  /** The HTTP status of the answer. */
  public int status() {
    return status;
  }
}
