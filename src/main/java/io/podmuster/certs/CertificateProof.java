package io.podmuster.certs;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;

/**
 * Shows that a caller holds a client certificate's key, where a proxy ends the TLS connection. The
 * proof is the certificate chain with a signature over one purpose and the time, so whoever sees it
 * gains that one purpose for a few minutes, and never the key. Methods throw {@link
 * CertificateProblem}.
 */
public final class CertificateProof {
  /** The authorization scheme. */
  public static final String SCHEME = "Certificate";

  /** Allows for clocks that differ. */
  private static final long VALID_SECONDS = 120;

  private static final String AUTHENTICATED = "system:authenticated";

  /** The user and groups that the API server would take the certificate for. */
  public record Holder(String name, List<String> groups) {}

  private CertificateProof() {}

  /**
   * The time in seconds, the signature and the PEM chain, the last two in base64, joined by dots.
   */
  public static String sign(String certificates, String key, String purpose, Instant now) {
    Credential credential =
        Credential.parse(certificates, "the client certificate", key, "the client key");
    try {
      Signature signature = Credential.signature(credential.key());
      signature.initSign(credential.key());
      signature.update(statement(purpose, now.getEpochSecond()));
      return now.getEpochSecond()
          + "."
          + Base64.getEncoder().encodeToString(signature.sign())
          + "."
          + Pem.toBase64(Pem.of(credential.chain()));
    } catch (GeneralSecurityException e) {
      throw new CertificateProblem("cannot sign with the client key", e);
    }
  }

  public static Holder verify(String proof, String purpose, String authorities, Instant now) {
    String[] parts = proof.split("\\.", -1);
    if (parts.length != 3 || !parts[0].matches("\\d{1,12}")) {
      throw new CertificateProblem("the certificate proof is malformed");
    }
    long signedAt = Long.parseLong(parts[0]);
    if (Math.abs(now.getEpochSecond() - signedAt) > VALID_SECONDS) {
      throw new CertificateProblem(
          "the certificate proof is not of the last two minutes; check this machine's clock");
    }
    try {
      X509Certificate[] chain =
          Pem.certificates(Pem.fromBase64(parts[2]), "the certificate proof")
              .toArray(X509Certificate[]::new);
      // A certificate that is itself an authority passes the trust manager unchecked.
      chain[0].checkValidity();
      ClientTrust.trusting(inForce(authorities, now))
          .checkClientTrusted(chain, chain[0].getPublicKey().getAlgorithm());
      Signature signature = Credential.signature(chain[0].getPublicKey());
      signature.initVerify(chain[0].getPublicKey());
      signature.update(statement(purpose, signedAt));
      if (!signature.verify(Base64.getDecoder().decode(parts[1]))) {
        throw new CertificateProblem("the certificate proof was not signed for this request");
      }
      return holder(chain[0]);
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new CertificateProblem(
          "the client certificate is expired, malformed or not of this cluster", e);
    }
  }

  /** The API server heeds the dates of an authority, and a trust manager does not. */
  private static List<X509Certificate> inForce(String authorities, Instant now) {
    List<X509Certificate> valid =
        Pem.certificates(authorities, "the cluster's client CA").stream()
            .filter(authority -> !now.isBefore(authority.getNotBefore().toInstant()))
            .filter(authority -> !now.isAfter(authority.getNotAfter().toInstant()))
            .toList();
    if (valid.isEmpty()) {
      throw new CertificateProblem("the cluster's client CA is not valid at this time");
    }
    return valid;
  }

  private static Holder holder(X509Certificate certificate) {
    X500Name subject = X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
    List<String> names = values(subject, BCStyle.CN);
    String name = names.isEmpty() ? "" : names.get(names.size() - 1);
    if (name.isEmpty()) {
      throw new CertificateProblem("the client certificate names no user");
    }
    List<String> groups = new ArrayList<>(values(subject, BCStyle.O));
    if (!name.equals("system:anonymous")
        && !groups.contains("system:unauthenticated")
        && !groups.contains(AUTHENTICATED)) {
      groups.add(AUTHENTICATED);
    }
    return new Holder(name, List.copyOf(groups));
  }

  private static List<String> values(X500Name subject, ASN1ObjectIdentifier type) {
    return Arrays.stream(subject.getRDNs())
        .flatMap(name -> Arrays.stream(name.getTypesAndValues()))
        .filter(attribute -> attribute.getType().equals(type))
        .map(attribute -> attribute.getValue().toString())
        .toList();
  }

  /** The first line keeps the signature from meaning anything elsewhere, in TLS least of all. */
  private static byte[] statement(String purpose, long seconds) {
    return ("podmuster.io/certificate-proof/v1\n" + purpose + "\n" + seconds)
        .getBytes(StandardCharsets.UTF_8);
  }
}
