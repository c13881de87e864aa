package io.podmuster.certs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CertificateFilesTest {
  private static final Duration DAY = Duration.ofDays(1);

  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final ServingIdentity identity = new ServingIdentity(meters);
  private final Credential first = Issuer.authority(Instant.now(), DAY);
  private final Credential second = Issuer.authority(Instant.now(), DAY.multipliedBy(2));
  private Path folder;
  private CertificateFiles files;

  @BeforeEach
  void serveTheFirstPair(@TempDir Path empty) throws IOException {
    folder = empty;
    files = new CertificateFiles(folder, identity, meters);
    write(Pem.of(first.chain()), Pem.of(first.key()));
  }

  @Test
  void keepsTheOldPairUntilBothFilesAreNew() throws IOException {
    write(Pem.of(second.chain()), Pem.of(first.key()));
    assertThat(identity.current()).contains(first);
    assertThat(meters.get("podmuster.certificate.errors").counter().count()).isEqualTo(1);
    assertThatThrownBy(() -> CertificateFiles.read(folder))
        .hasMessage("tls.key is not the key of tls.crt");

    write(Pem.of(second.chain()), Pem.of(second.key()));
    assertThat(identity.current()).contains(second);
    assertThat(meters.get("podmuster.certificate.expiry.timestamp").gauge().value())
        .isEqualTo(second.expiry().getEpochSecond());
  }

  @Test
  void namesTheFileThatIsBroken() throws IOException {
    write(Pem.of(second.chain()).substring(0, 200), Pem.of(second.key()));
    assertThatThrownBy(() -> CertificateFiles.read(folder))
        .hasMessage("tls.crt holds no readable PEM certificate");

    write(Pem.of(second.chain()), Pem.of(second.key()).replace('M', '!'));
    assertThatThrownBy(() -> CertificateFiles.read(folder))
        .hasMessage("tls.key holds no readable, unencrypted PEM private key");
    assertThat(identity.current()).contains(first);
  }

  @Test
  void doesNotSwitchToAnExpiredPair() throws IOException {
    Credential expired = Issuer.authority(Instant.now().minus(DAY.multipliedBy(2)), DAY);
    write(Pem.of(expired.chain()), Pem.of(expired.key()));

    assertThat(identity.current()).contains(first);
  }

  @Test
  void aHandshakeThatStraddlesAChangeGetsAMatchingPair() throws IOException {
    var keys = identity.keyManager();
    String alias = keys.chooseEngineServerAlias("EC", null, null);
    write(Pem.of(second.chain()), Pem.of(second.key()));

    assertThat(keys.getPrivateKey(alias)).isEqualTo(first.key());
    assertThat(keys.getCertificateChain(alias)).containsExactly(first.certificate());
  }

  @Test
  void readsThePkcs1KeysOfCertManager() throws Exception {
    PrivateKey key = KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate();
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      writer.writeObject(key);
    }

    assertThat(text.toString()).startsWith("-----BEGIN RSA PRIVATE KEY-----");
    assertThat(Pem.privateKey(text.toString(), "tls.key")).isEqualTo(key);
  }

  private void write(String certificates, String key) throws IOException {
    Files.writeString(folder.resolve("tls.crt"), certificates);
    Files.writeString(folder.resolve("tls.key"), key);
    files.reload();
  }
}
