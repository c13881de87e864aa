package io.podmuster.kube;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Hashes of UTF-8 text. */
public final class Digests {
  private Digests() {}

  public static byte[] sha256(String text) {
    return sha256().digest(text.getBytes(StandardCharsets.UTF_8));
  }

  /** For input that comes in pieces. */
  public static MessageDigest sha256() {
    return of("SHA-256");
  }

  /** Only for keys that other projects define as SHA-1. */
  public static byte[] sha1(String text) {
    return of("SHA-1").digest(text.getBytes(StandardCharsets.UTF_8));
  }

  private static MessageDigest of(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has " + algorithm, e);
    }
  }
}
