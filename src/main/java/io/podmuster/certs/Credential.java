package io.podmuster.certs;

import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;

/** A private key with its certificate, followed by any intermediates. */
public record Credential(PrivateKey key, List<X509Certificate> chain) {
  public Credential {
    chain = List.copyOf(chain);
  }

  /** Reads PEM text, and proves that the key belongs to the certificate. */
  static Credential parse(
      String certificates, String certificatesName, String key, String keyName) {
    Credential credential =
        new Credential(
            Pem.privateKey(key, keyName), Pem.certificates(certificates, certificatesName));
    if (!credential.isPair()) {
      throw new CertificateProblem(keyName + " is not the key of " + certificatesName);
    }
    return credential;
  }

  public X509Certificate certificate() {
    return chain.get(0);
  }

  Instant expiry() {
    return certificate().getNotAfter().toInstant();
  }

  static Signature signature(Key key) throws GeneralSecurityException {
    return Signature.getInstance(
        switch (key.getAlgorithm()) {
          case "RSA" -> "SHA256withRSA";
          case "EC" -> "SHA256withECDSA";
          default -> key.getAlgorithm();
        });
  }

  private boolean isPair() {
    byte[] message = {1};
    try {
      Signature signature = signature(key);
      signature.initSign(key);
      signature.update(message);
      byte[] signed = signature.sign();
      signature.initVerify(certificate().getPublicKey());
      signature.update(message);
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  /** Keeps the key out of logs. */
  @Override
  public String toString() {
    return certificate().getSubjectX500Principal() + ", valid until " + expiry();
  }
}
