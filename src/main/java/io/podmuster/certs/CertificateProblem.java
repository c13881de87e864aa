package io.podmuster.certs;

/** A key or certificate cannot be used. The message names it and never quotes a key. */
public final class CertificateProblem extends RuntimeException {
  private static final long serialVersionUID = 1L;

  CertificateProblem(String message) {
    super(message);
  }

  CertificateProblem(String message, Exception cause) {
    super(message, cause);
  }
}
