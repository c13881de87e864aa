package io.podmuster.certs;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** Makes P-256 keys and their certificates. */
final class Issuer {
  /** For an API server whose clock is behind. */
  private static final Duration BACKDATING = Duration.ofHours(1);

  private static final SecureRandom RANDOM = new SecureRandom();

  private Issuer() {}

  static Credential authority(Instant now, Duration lifetime) {
    try {
      KeyPair keys = newKeys();
      // Two CAs share a bundle during rotation, so each needs a name of its own.
      X500Principal name =
          new X500Principal("CN=podmuster-ca-" + HexFormat.of().toHexDigits(RANDOM.nextInt()));
      X509v3CertificateBuilder draft =
          draft(name, name, keys, now, now.plus(lifetime))
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
      return sign(draft, keys, keys.getPrivate());
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new CertificateProblem("cannot issue a CA: " + e.getMessage(), e);
    }
  }

  /** A serving certificate, which ends no later than its CA. */
  static Credential serving(
      Credential authority, List<String> hosts, Instant now, Duration lifetime) {
    try {
      KeyPair keys = newKeys();
      GeneralName[] names =
          hosts.stream()
              .map(
                  host ->
                      new GeneralName(
                          IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName,
                          host))
              .toArray(GeneralName[]::new);
      Instant end = Collections.min(List.of(now.plus(lifetime), authority.expiry()));
      X509v3CertificateBuilder draft =
          draft(
                  authority.certificate().getSubjectX500Principal(),
                  new X500Principal("CN=podmuster"),
                  keys,
                  now,
                  end)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
              .addExtension(
                  Extension.extendedKeyUsage,
                  false,
                  new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
              .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names))
              .addExtension(
                  Extension.authorityKeyIdentifier,
                  false,
                  new JcaX509ExtensionUtils()
                      .createAuthorityKeyIdentifier(authority.certificate().getPublicKey()));
      return sign(draft, keys, authority.key());
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new CertificateProblem("cannot issue a serving certificate: " + e.getMessage(), e);
    }
  }

  /** Whether two thirds of the lifetime of a certificate from here have passed. */
  static boolean isDue(Credential credential, Instant now) {
    Instant issued = credential.certificate().getNotBefore().toInstant().plus(BACKDATING);
    Duration third = Duration.between(issued, credential.expiry()).dividedBy(3);
    return !now.isBefore(credential.expiry().minus(third));
  }

  private static KeyPair newKeys() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"), RANDOM);
    return generator.generateKeyPair();
  }

  private static X509v3CertificateBuilder draft(
      X500Principal issuer, X500Principal subject, KeyPair keys, Instant now, Instant end)
      throws GeneralSecurityException, IOException {
    BigInteger serial = new BigInteger(127, RANDOM).add(BigInteger.ONE);
    return new JcaX509v3CertificateBuilder(
            issuer,
            serial,
            Date.from(now.minus(BACKDATING)),
            Date.from(end),
            subject,
            keys.getPublic())
        .addExtension(
            Extension.subjectKeyIdentifier,
            false,
            new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()));
  }

  private static Credential sign(X509v3CertificateBuilder draft, KeyPair keys, PrivateKey signer)
      throws GeneralSecurityException, OperatorCreationException {
    X509Certificate certificate =
        new JcaX509CertificateConverter()
            .getCertificate(
                draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(signer)));
    return new Credential(keys.getPrivate(), List.of(certificate));
  }
}
