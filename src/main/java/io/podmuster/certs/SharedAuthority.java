package io.podmuster.certs;

import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.settings.CertificateSettings;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * Keeps the CA in its Secret, rotates it, and keeps {@code caBundle} in step. Every replica does
 * this, with no leader: each write is conditional, and the loser adopts what the winner wrote.
 */
final class SharedAuthority {
  private static final Logger LOG = Logger.getLogger(SharedAuthority.class);

  /** A replica may lose the race for the Secret and for each configuration before it agrees. */
  private static final int ATTEMPTS = 5;

  private final Cluster cluster;
  private final String namespace;
  private final CertificateSettings settings;
  private final Clock clock;

  private volatile Optional<Authorities> known = Optional.empty();
  private String knownVersion = "";
  private String published = "";
  private Instant publishedSince = Instant.MAX;

  SharedAuthority(
      Cluster cluster,
      String namespace,
      CertificateSettings settings,
      Clock clock,
      MeterRegistry meters) {
    this.cluster = cluster;
    this.namespace = namespace;
    this.settings = settings;
    this.clock = clock;
    ExpiryMetric.export(meters, "ca", () -> known.map(Authorities::signer));
  }

  /** Returns CAs that are stored, and published in every configuration that exists. */
  Authorities synchronize() {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      try {
        Optional<Authorities> agreed = attempt();
        if (agreed.isPresent()) {
          return agreed.get();
        }
      } catch (ApiException e) {
        if (!e.isConflict()) {
          throw e;
        }
      }
    }
    throw new CertificateProblem(
        "something else keeps changing the Secret or the webhook configurations");
  }

  /** Empty after a write to the Secret, which the next attempt reads back. */
  private Optional<Authorities> attempt() {
    // In this order, a replica that stalls cannot write an old bundle over a newer one.
    CaBundles bundles = CaBundles.read(cluster);
    CaSecret secret = CaSecret.read(cluster, namespace);
    Instant now = clock.instant();
    boolean unchanged = !knownVersion.isEmpty() && knownVersion.equals(secret.version());
    Authorities stored =
        (unchanged ? known : secret.authorities())
            .filter(found -> isUsable(found, now))
            .orElse(null);
    if (stored == null) {
      secret.replace(replacement(bundles, now), true);
      LOG.infof("Stored a new CA in the Secret %s/%s", namespace, CaSecret.NAME);
      return Optional.empty();
    }
    known = Optional.of(stored);
    knownVersion = secret.version();
    String bundle = stored.bundle();
    bundles.publish(bundle);
    if (!bundle.equals(published)) {
      published = bundle;
      publishedSince = clock.instant();
    }
    return rotate(secret, stored, now) ? Optional.empty() : known;
  }

  /**
   * The overlap is counted on this replica's clock alone, from when it saw the bundle published.
   */
  private boolean rotate(CaSecret secret, Authorities stored, Instant now) {
    if (stored.isRotating()
        && Duration.between(publishedSince, now).compareTo(settings.overlap()) >= 0) {
      secret.replace(stored.advance(), false);
      LOG.info(stored.next().isPresent() ? "The new CA signs from now on" : "Withdrew the old CA");
      return true;
    }
    if (stored.next().isEmpty()
        && (secret.asksForRotation() || Issuer.isDue(stored.signer(), now))) {
      secret.replace(stored.announce(newAuthority(now)), true);
      LOG.info("Rotating the CA: publishing its successor");
      return true;
    }
    return false;
  }

  /** A replica that remembers the lost CA turns its loss into an ordinary rotation. */
  private Authorities replacement(CaBundles bundles, Instant now) {
    Credential fresh = newAuthority(now);
    return known
        .filter(remembered -> isUsable(remembered, now))
        .map(
            remembered ->
                Authorities.first(remembered.signer(), othersThan(remembered.signer(), bundles))
                    .announce(fresh))
        .orElseGet(() -> Authorities.first(fresh, bundles.trusted()));
  }

  private static List<X509Certificate> othersThan(Credential signer, CaBundles bundles) {
    return bundles.trusted().stream()
        .filter(trusted -> !trusted.equals(signer.certificate()))
        .toList();
  }

  private static boolean isUsable(Authorities authorities, Instant now) {
    return authorities.signer().expiry().isAfter(now);
  }

  private Credential newAuthority(Instant now) {
    return Issuer.authority(now, settings.caLifetime());
  }
}
