package io.podmuster.offload.pack;

/** A pod needs something that is missing or too large. The message names it and quotes no data. */
public final class CannotPackException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  CannotPackException(String message) {
    super(message, null, false, false);
  }
}
