package io.podmuster.manifest;

/** Ends the reading of one document. */
final class UnreadableDocumentException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int offset;
  private final String reason;

  UnreadableDocumentException(int offset, String reason) {
    super(reason, null, false, false);
    this.offset = offset;
    this.reason = reason;
  }

  InputProblem in(SourceText source) {
    return InputProblem.fatal(new Location(source, offset, offset + 1), reason);
  }
}
