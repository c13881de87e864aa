package io.podmuster.admission;

/** A body that is no AdmissionReview. The message is meant for the caller. */
public final class BadReviewException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private BadReviewException(String message) {
    super(message, null, false, false);
  }

  static BadReviewException malformed(String message) {
    return new BadReviewException(message);
  }
}
