package io.podmuster.server;

import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.admission.Mutating;
import io.podmuster.admission.Review;
import io.podmuster.admission.Validating;
import io.podmuster.admission.Verdict;
import io.podmuster.certs.CertificateFiles;
import io.podmuster.certs.ServingIdentity;
import io.podmuster.kube.ClusterView;
import io.podmuster.settings.Settings;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The one place that builds Podmuster's plain classes and connects them. */
@Singleton
final class Features {
  private final ServeOptions options = Server.launch().options();
  private final Deque<Runnable> stops = new ArrayDeque<>();
  private final MeterRegistry meters;
  private final ReloadingSettings settings;
  private final ServingIdentity identity;
  private final Mutating mutating;
  private final Validating validating;

  Features(MeterRegistry meters) {
    this.meters = meters;
    this.settings =
        new ReloadingSettings(
            options.config(), System.getenv(), Server.launch().settings(), meters);
    this.identity = new ServingIdentity(meters);
    this.mutating = new Mutating(settings, ClusterView.BLIND);
    this.validating = new Validating(settings, ClusterView.BLIND);
  }

  void start() {
    every(Duration.ofSeconds(1), "settings", settings::reload);
    Path tlsDir = options.tlsDir();
    if (tlsDir != null) {
      CertificateFiles files = new CertificateFiles(tlsDir, identity, meters);
      files.reload();
      every(Duration.ofSeconds(1), "certificate-files", files::reload);
    }
  }

  /** Ends background work, last started first. */
  synchronized void stop() {
    while (!stops.isEmpty()) {
      stops.pop().run();
    }
  }

  /** What readiness still waits for. */
  List<String> waitingFor() {
    return identity.isValid() ? List.of() : List.of("certificate");
  }

  Settings settings() {
    return settings.get();
  }

  ServingIdentity identity() {
    return identity;
  }

  CompletableFuture<Verdict> review(Webhook webhook, Review review) {
    return switch (webhook) {
      case MUTATE -> CompletableFuture.completedFuture(mutating.review(review));
      case VALIDATE -> validating.review(review).toCompletableFuture();
    };
  }

  private void every(Duration period, String name, Runnable task) {
    stops.push(Periodic.start(name, period, task)::close);
  }
}
