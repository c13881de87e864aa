package io.podmuster.certs;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.podmuster.settings.SettingsLoader;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OwnCertificatesTest {
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final ServingIdentity identity = new ServingIdentity(meters);
  private Instant now = Instant.now();
  private final Credential old = Issuer.authority(now, Duration.ofDays(30));
  private final Credential fresh = Issuer.authority(now, Duration.ofDays(365));
  private Optional<Authorities> stored = Optional.of(Authorities.first(old, List.of()));
  private final OwnCertificates own =
      new OwnCertificates(
          () -> stored.orElseThrow(),
          SettingsLoader.parse("certificates: {extraNames: [gate.example.org, '::1']}"),
          identity,
          ((InstantSource) () -> now).withZone(ZoneOffset.UTC),
          meters);

  @BeforeEach
  void start() {
    own.refresh();
  }

  @Test
  void namesTheServiceAndTheExtras() throws Exception {
    serving().verify(old.certificate().getPublicKey());
    assertThat(serving().getSubjectAlternativeNames())
        .<Object>extracting(name -> name.get(1))
        .containsExactly(
            "podmuster.podmuster-system.svc",
            "podmuster.podmuster-system.svc.cluster.local",
            "localhost",
            "127.0.0.1",
            "gate.example.org",
            "0:0:0:0:0:0:0:1");
  }

  @Test
  void renewsAtTwoThirdsEvenWithoutTheApiServer() {
    X509Certificate first = serving();
    stored = Optional.empty();

    pass(Duration.ofDays(4));
    assertThat(serving()).isEqualTo(first);
    pass(Duration.ofDays(1));
    assertThat(serving().getNotAfter()).isAfter(first.getNotAfter());
  }

  @Test
  void neverOutlivesItsCa() {
    pass(Duration.ofDays(28));

    assertThat(serving().getNotAfter()).isEqualTo(old.certificate().getNotAfter());
  }

  @Test
  void everyStepOfARotationIsTrustedByItsNeighbours() {
    Authorities before = stored.orElseThrow();
    Authorities announced = before.announce(fresh);
    List<Authorities> steps =
        List.of(before, announced, announced.advance(), announced.advance().advance());

    for (int i = 1; i < steps.size(); i++) {
      assertThat(steps.get(i).certificates()).contains(steps.get(i - 1).signer().certificate());
      assertThat(steps.get(i - 1).certificates()).contains(steps.get(i).signer().certificate());
    }
    assertThat(steps.get(3)).isEqualTo(Authorities.first(fresh, List.of()));
  }

  @Test
  void givesAnUnannouncedCaOneRoundToSpread() {
    stored = Optional.of(Authorities.first(fresh, old.chain()));

    own.refresh();
    assertThat(serving().getIssuerX500Principal())
        .isEqualTo(old.certificate().getSubjectX500Principal());
    own.refresh();
    assertThat(serving().getIssuerX500Principal())
        .isEqualTo(fresh.certificate().getSubjectX500Principal());
  }

  @Test
  void switchesAtOnceWhenItsCaIsNoLongerTrusted() {
    stored = Optional.of(Authorities.first(fresh, List.of()));

    own.refresh();

    assertThat(serving().getIssuerX500Principal())
        .isEqualTo(fresh.certificate().getSubjectX500Principal());
  }

  private void pass(Duration time) {
    now = now.plus(time);
    own.refresh();
  }

  private X509Certificate serving() {
    return identity.current().orElseThrow().certificate();
  }
}
