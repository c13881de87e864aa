package io.podmuster.offload;

/**
 * A call to a site failed. The message is a clause in Podmuster's words: a site's may echo a
 * Secret.
 */
final class SiteException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  enum Reach {
    /** The request never left, or never got past the handshake. */
    NOT_SENT,
    NO_ANSWER,
    ANSWERED
  }

  private final Reach reach;

  SiteException(Reach reach, String clause) {
    super(clause, null, false, false);
    this.reach = reach;
  }

  Reach reach() {
    return reach;
  }

  String clause() {
    return String.valueOf(getMessage());
  }
}
