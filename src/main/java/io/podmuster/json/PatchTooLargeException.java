package io.podmuster.json;

/** The patch has outgrown any object that the API server could store. */
public final class PatchTooLargeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  PatchTooLargeException(int limit) {
    super("its patch would be larger than " + (limit >> 20) + " MiB", null, false, false);
  }
}
