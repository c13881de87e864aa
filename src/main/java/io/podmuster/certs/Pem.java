package io.podmuster.certs;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;

/** Reads and writes PEM text. Readers throw {@link CertificateProblem}. */
final class Pem {
  private Pem() {}

  static String read(Path file) {
    try {
      return Files.readString(file, StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new CertificateProblem(
          "cannot read " + file + " (" + e.getClass().getSimpleName() + ")", e);
    }
  }

  static List<X509Certificate> certificates(String text, String name) {
    try {
      List<X509Certificate> certificates =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(
                  new ByteArrayInputStream(text.getBytes(StandardCharsets.ISO_8859_1)))
              .stream()
              .map(X509Certificate.class::cast)
              .toList();
      if (certificates.isEmpty()) {
        throw new CertificateException("none found");
      }
      return certificates;
    } catch (CertificateException e) {
      throw new CertificateProblem(name + " holds no readable PEM certificate", e);
    }
  }

  /** Takes PKCS #8, and the PKCS #1 and SEC 1 forms that cert-manager writes by default. */
  static PrivateKey privateKey(String text, String name) {
    try (PEMParser parser = new PEMParser(new StringReader(text))) {
      for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
        Object content = block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block;
        if (content instanceof PrivateKeyInfo key) {
          return KeyFactory.getInstance(algorithm(key))
              .generatePrivate(new PKCS8EncodedKeySpec(key.getEncoded()));
        }
      }
      throw new IOException("none found");
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      throw new CertificateProblem(name + " holds no readable, unencrypted PEM private key", e);
    }
  }

  private static String algorithm(PrivateKeyInfo key) {
    ASN1ObjectIdentifier id = key.getPrivateKeyAlgorithm().getAlgorithm();
    if (id.equals(X9ObjectIdentifiers.id_ecPublicKey)) {
      return "EC";
    }
    return id.equals(PKCSObjectIdentifiers.rsaEncryption) ? "RSA" : id.getId();
  }

  static String toBase64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.ISO_8859_1));
  }

  static String fromBase64(String encoded) {
    return new String(Base64.getMimeDecoder().decode(encoded), StandardCharsets.ISO_8859_1);
  }

  static String of(List<X509Certificate> certificates) {
    return certificates.stream().map(Pem::of).collect(Collectors.joining());
  }

  private static String of(X509Certificate certificate) {
    try {
      return block("CERTIFICATE", certificate.getEncoded());
    } catch (CertificateEncodingException e) {
      throw new CertificateProblem("cannot encode a certificate", e);
    }
  }

  static String of(PrivateKey key) {
    return block("PRIVATE KEY", key.getEncoded());
  }

  private static String block(String type, byte[] der) {
    String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + type + "-----\n" + lines + "\n-----END " + type + "-----\n";
  }
}
