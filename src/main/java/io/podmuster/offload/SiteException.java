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

  private final int code;

  SiteException(Reach reach, String clause) {
    this(reach, clause, 0);
  }

  private SiteException(Reach reach, String clause, int code) {
    super(clause, null, false, false);
    this.reach = reach;
    this.code = code;
  }

  static SiteException answered(int code, String route) {
    return new SiteException(Reach.ANSWERED, "it answered " + code + " to " + route, code);
  }

  /** The status code that made the call a failure; 0 if it failed otherwise. */
  int code() {
    return code;
  }

  Reach reach() {
    return reach;
  }

  String clause() {
    return String.valueOf(getMessage());
  }
}
