package io.podmuster.server;

import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.certs.CertificateFiles;
import io.podmuster.certs.CertificateProblem;
import io.podmuster.certs.ClientTrust;
import io.podmuster.certs.OwnCertificates;
import io.podmuster.certs.ServingIdentity;
import io.podmuster.cluster.Cluster;
import io.podmuster.settings.Settings;
import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.core.net.SSLEngineOptions;
import io.vertx.core.net.TrustOptions;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.interfaces.ECKey;
import java.security.interfaces.RSAKey;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Where the HTTPS port gets its certificate, and whom it believes. Both change without a restart.
 */
@Singleton
final class ServerTls implements HttpServerOptionsCustomizer {
  private static final Logger LOG = Logger.getLogger(ServerTls.class);
  private static final Duration FILE_PERIOD = Duration.ofSeconds(1);

  private final @Nullable Path folder;
  private final Settings settings;
  private final MeterRegistry meters;
  private final ServingIdentity identity;
  private final Optional<ClientTrust> clients;

  ServerTls(ServeOptions options, Settings settings, MeterRegistry meters) {
    this.folder = options.tlsDir();
    this.settings = settings;
    this.meters = meters;
    this.identity = new ServingIdentity(meters);
    String file = settings.certificates().clientCaFile();
    try {
      this.clients =
          file.isEmpty()
              ? Optional.empty()
              : Optional.of(
                  new ClientTrust(Path.of(file), settings.certificates().clientNames(), meters));
    } catch (CertificateProblem e) {
      throw new StartupException("certificates.clientCaFile: " + e.getMessage());
    }
  }

  void start(Optional<Cluster> cluster, Clock clock, BackgroundTasks background) {
    clients.ifPresent(trust -> background.every(FILE_PERIOD, "client-ca", trust::reload));
    if (folder != null) {
      background.every(
          FILE_PERIOD, "certificates", new CertificateFiles(folder, identity, meters)::reload);
      return;
    }
    if (cluster.isEmpty()) {
      LOG.warn("With --no-cluster and no --tls-dir, no client can verify the certificate");
    }
    OwnCertificates own =
        cluster
            .map(present -> OwnCertificates.shared(present, settings, identity, clock, meters))
            .orElseGet(() -> OwnCertificates.throwaway(settings, identity, clock, meters));
    background.every(own.period(), "certificates", own::refresh);
  }

  @Override
  public void customizeHttpsServer(HttpServerOptions options) {
    options.setSslEngineOptions(engine());
    options.setKeyCertOptions(KeyCertOptions.wrap(identity.keyManager()));
    // Requested, not required: the people who read logs on this port have no client certificate.
    clients.ifPresent(
        trust ->
            options.setClientAuth(ClientAuth.REQUEST).setTrustOptions(TrustOptions.wrap(trust)));
  }

  /**
   * The JDK's ciphers are fast only under the optimising compiler, but native TLS takes no client
   * certificate with an Ed25519 or P-521 key. Without the pool each of the JDK's answers takes a
   * new 16 kB buffer.
   */
  private SSLEngineOptions engine() {
    return clients.isEmpty() && OpenSSLEngineOptions.isAvailable()
        ? new OpenSSLEngineOptions()
        : new JdkSSLEngineOptions().setPooledHeapBuffers(true);
  }

  /** Native TLS can serve more kinds of key than it can verify. */
  SSLEngineOptions engineToCallItself() {
    return identity.current().filter(served -> isVerifiedNatively(served.key())).isPresent()
        ? engine()
        : new JdkSSLEngineOptions();
  }

  private static boolean isVerifiedNatively(PrivateKey key) {
    return key instanceof RSAKey
        || (key instanceof ECKey curve && curve.getParams().getOrder().bitLength() <= 384);
  }

  boolean maySendReviews(HttpServerRequest request) {
    return clients.isEmpty() || clients.get().maySendReviews(request.sslSession());
  }

  ServingIdentity identity() {
    return identity;
  }
}
