package io.podmuster.kube;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Hashes of UTF-8 text. */
public final class Digests {
  private Digests() {}

  public static byte[] sha256(String text) {
    return digest("SHA-256", text);
  }

  /** Only for keys that other projects define as SHA-1. */
  public static byte[] sha1(String text) {
    return digest("SHA-1", text);
  }

  private static byte[] digest(String algorithm, String text) {
    try {
      return MessageDigest.getInstance(algorithm).digest(text.getBytes(StandardCharsets.UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has " + algorithm, e);
    }
  }
}
