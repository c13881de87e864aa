package io.podmuster.certs;

import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.cluster.Cluster;
import io.podmuster.settings.CertificateSettings;
import io.podmuster.settings.Settings;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Signs this replica's serving certificate, whose key never leaves memory, and renews it. */
public final class OwnCertificates {
  private static final Duration LONGEST_PERIOD = Duration.ofSeconds(2);

  private final Supplier<Authorities> source;
  private final CertificateSettings settings;
  private final List<String> hosts;
  private final ServingIdentity identity;
  private final Clock clock;
  private final FailureCounter failures;

  private @Nullable Authorities last;
  private @Nullable Credential signer;

  OwnCertificates(
      Supplier<Authorities> source,
      Settings settings,
      ServingIdentity identity,
      Clock clock,
      MeterRegistry meters) {
    this.source = source;
    this.settings = settings.certificates();
    this.identity = identity;
    this.clock = clock;
    this.failures = new FailureCounter(meters, "ca", "Cannot keep the CA and caBundle up to date");
    String service = this.settings.service() + "." + settings.server().namespace() + ".svc";
    this.hosts =
        Stream.concat(
                Stream.of(service, service + ".cluster.local", "localhost", "127.0.0.1"),
                this.settings.extraNames().stream())
            .toList();
  }

  /** Under the CA that all replicas share. */
  public static OwnCertificates shared(
      Cluster cluster,
      Settings settings,
      ServingIdentity identity,
      Clock clock,
      MeterRegistry meters) {
    SharedAuthority authority =
        new SharedAuthority(
            cluster, settings.server().namespace(), settings.certificates(), clock, meters);
    return new OwnCertificates(authority::synchronize, settings, identity, clock, meters);
  }

  /** Under a CA that nobody else knows, for a server without a cluster. */
  public static OwnCertificates throwaway(
      Settings settings, ServingIdentity identity, Clock clock, MeterRegistry meters) {
    Authorities only =
        Authorities.first(Issuer.authority(clock.instant(), Duration.ofDays(3650)), List.of());
    return new OwnCertificates(() -> only, settings, identity, clock, meters);
  }

  /** How often to call {@link #refresh}: several times within an overlap. */
  public Duration period() {
    return Collections.min(List.of(LONGEST_PERIOD, settings.overlap().dividedBy(4)));
  }

  public void refresh() {
    failures.guard(() -> follow(source.get()));
    // Renewal needs no API server, so it goes on through an outage.
    Credential authority = signer;
    if (authority != null
        && identity.current().filter(serving -> isWorthRenewing(serving, authority)).isPresent()) {
      issue(authority);
    }
  }

  private void follow(Authorities now) {
    Authorities before = last;
    last = now;
    Credential wanted = now.signer();
    if (signer != null && signer.certificate().equals(wanted.certificate())) {
      return;
    }
    // A CA that has only just been published may not have reached every API server.
    boolean isNew = before != null && !before.certificates().contains(wanted.certificate());
    boolean canWait =
        signer != null && now.certificates().contains(signer.certificate()) && identity.isValid();
    if (!(isNew && canWait)) {
      issue(wanted);
    }
  }

  private boolean isWorthRenewing(Credential serving, Credential authority) {
    return Issuer.isDue(serving, clock.instant()) && serving.expiry().isBefore(authority.expiry());
  }

  private void issue(Credential authority) {
    identity.use(Issuer.serving(authority, hosts, clock.instant(), settings.servingLifetime()));
    signer = authority;
  }
}
