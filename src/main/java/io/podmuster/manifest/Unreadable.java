package io.podmuster.manifest;

/** Ends the reading of one document. */
final class Unreadable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int offset;
  private final String reason;

  Unreadable(int offset, String reason) {
    super(reason, null, false, false);
    this.offset = offset;
    this.reason = reason;
  }

  Problem in(Source source) {
    return Problem.fatal(new Location(source, offset, offset + 1), reason);
  }
}
