package io.podmuster.kube;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Hashes of UTF-8 text. */
public final class Digests {
  // Finding an algorithm costs more than hashing a name with it.
  private static final ThreadLocal<MessageDigest> SHA_256 =
      ThreadLocal.withInitial(Digests::sha256);
  private static final ThreadLocal<MessageDigest> SHA_1 =
      ThreadLocal.withInitial(() -> of("SHA-1"));

  private Digests() {}

  public static byte[] sha256(String text) {
    return SHA_256.get().digest(text.getBytes(StandardCharsets.UTF_8));
  }

  /** For input that comes in pieces. */
  public static MessageDigest sha256() {
    return of("SHA-256");
  }

  /** Only for keys that other projects define as SHA-1. */
  public static byte[] sha1(String text) {
    return SHA_1.get().digest(text.getBytes(StandardCharsets.UTF_8));
  }

  private static MessageDigest of(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has " + algorithm, e);
    }
  }
}
