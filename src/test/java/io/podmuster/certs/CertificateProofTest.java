package io.podmuster.certs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;

class CertificateProofTest {
  private static final Instant NOW = Instant.now();
  private static final Credential CA = Issuer.authority(NOW, Duration.ofDays(1));
  private static final Instant TOMORROW = NOW.plus(Duration.ofHours(12));

  @Test
  void givesTheUserAndGroupsOfACertificateOfTheCluster() throws Exception {
    assertThat(verify(proof(CA, TOMORROW, KeyPurposeId.id_kp_clientAuth), "logs a/p", NOW))
        .isEqualTo(
            new CertificateProof.Holder(
                "alice", List.of("vision", "admins", "system:authenticated")));
  }

  @Test
  void readsOddSubjectsAsTheApiServerDoes() throws Exception {
    assertThat(verify(proofOf("CN=system:anonymous"), "logs a/p", NOW).groups()).isEmpty();
    assertThat(verify(proofOf("O=system:unauthenticated,CN=bob"), "logs a/p", NOW).groups())
        .containsExactly("system:unauthenticated");
    assertThat(List.of(proofOf("O=admins"), proofOf("O=admins,CN=")))
        .allSatisfy(
            proof ->
                assertThatThrownBy(() -> verify(proof, "logs a/p", NOW))
                    .hasMessageContaining("names no user"));
  }

  @Test
  void refusesACertificateThatOutlivesItsAuthority() throws Exception {
    Credential retired = Issuer.authority(NOW.minus(Duration.ofDays(2)), Duration.ofDays(1));
    String proof = proof(retired, TOMORROW, KeyPurposeId.id_kp_clientAuth);
    String alone = Pem.of(retired.chain());
    assertThatThrownBy(
            () -> CertificateProof.verify(proof, "logs a/p", alone + Pem.of(CA.chain()), NOW))
        .hasMessageContaining("not of this cluster");
    assertThatThrownBy(() -> CertificateProof.verify(proof, "logs a/p", alone, NOW))
        .hasMessageContaining("not valid at this time");
  }

  @Test
  void isGoodForOnePurposeAndAShortTime() throws Exception {
    String proof = proof(CA, TOMORROW, KeyPurposeId.id_kp_clientAuth);
    Instant later = NOW.plusSeconds(121);
    assertThatThrownBy(() -> verify(proof, "logs a/other", NOW))
        .hasMessageContaining("not signed for this request");
    assertThatThrownBy(() -> verify(proof, "logs a/p", later))
        .hasMessageContaining("last two minutes");
    assertThatThrownBy(
            () ->
                verify(proof.replaceFirst("\\d+", "" + later.getEpochSecond()), "logs a/p", later))
        .hasMessageContaining("not signed for this request");
  }

  @Test
  void refusesAForeignAnExpiredAndAServerCertificate() throws Exception {
    assertThat(
            List.of(
                proof(
                    Issuer.authority(NOW, Duration.ofDays(1)),
                    TOMORROW,
                    KeyPurposeId.id_kp_clientAuth),
                proof(CA, NOW.minusSeconds(60), KeyPurposeId.id_kp_clientAuth),
                proof(CA, TOMORROW, KeyPurposeId.id_kp_serverAuth)))
        .allSatisfy(
            proof ->
                assertThatThrownBy(() -> verify(proof, "logs a/p", NOW))
                    .hasMessageContaining("not of this cluster"));
  }

  @Test
  void refusesGarbage() {
    assertThat(List.of("", "..", NOW.getEpochSecond() + ".!.!", NOW.getEpochSecond() + ".AA.A"))
        .allSatisfy(
            proof ->
                assertThatThrownBy(() -> verify(proof, "logs a/p", NOW))
                    .isInstanceOf(CertificateProblem.class));
  }

  private static CertificateProof.Holder verify(String proof, String purpose, Instant now) {
    return CertificateProof.verify(proof, purpose, Pem.of(CA.chain()), now);
  }

  private static String proofOf(String subject) throws Exception {
    return proof(CA, TOMORROW, KeyPurposeId.id_kp_clientAuth, subject);
  }

  private static String proof(Credential authority, Instant expiry, KeyPurposeId usage)
      throws Exception {
    return proof(authority, expiry, usage, "O=vision,O=admins,CN=alice");
  }

  private static String proof(
      Credential authority, Instant expiry, KeyPurposeId usage, String subject) throws Exception {
    KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
    X509Certificate certificate =
        new JcaX509CertificateConverter()
            .getCertificate(
                new JcaX509v3CertificateBuilder(
                        authority.certificate(),
                        BigInteger.TWO,
                        Date.from(NOW.minusSeconds(600)),
                        Date.from(expiry),
                        new X500Name(subject),
                        keys.getPublic())
                    .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(usage))
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(authority.key())));
    return CertificateProof.sign(
        Pem.of(List.of(certificate)), Pem.of(keys.getPrivate()), "logs a/p", NOW);
  }
}
