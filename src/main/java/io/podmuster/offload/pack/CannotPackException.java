package io.podmuster.offload.pack;

/** A pod needs something that is missing or too large. The message names it and quotes no data. */
public final class CannotPackException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean isTooLarge;

  CannotPackException(String message) {
    this(message, false);
  }

  private CannotPackException(String message, boolean isTooLarge) {
    super(message, null, false, false);
    this.isTooLarge = isTooLarge;
  }

  static CannotPackException tooLarge(String message) {
    return new CannotPackException(message, true);
  }

  /** Whether the group is past a limit, which waiting does not mend. */
  public boolean isTooLarge() {
    return isTooLarge;
  }
}
