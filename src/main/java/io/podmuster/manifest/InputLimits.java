package io.podmuster.manifest;

import io.podmuster.json.Extent;

/** What bounds the time and memory that one input can cost. */
public final class InputLimits {
  /** Room for the 10,000 objects of a large cluster's export, or for a bundle of CRDs. */
  public static final int FILE_BYTES = 32 << 20;

  /** The same as for an admission review. */
  static final int DEPTH = Extent.MAX_DEPTH;

  /** What aliases may add to a file, beside twice its own size. An object holds 3 MiB at most. */
  static final int ALIAS_BYTES = 8 << 20;

  private InputLimits() {}

  static void checkDepth(int depth, int offset) {
    if (depth > DEPTH) {
      throw new UnreadableDocumentException(
          offset, "Values are nested more than " + DEPTH + " deep.");
    }
  }
}
