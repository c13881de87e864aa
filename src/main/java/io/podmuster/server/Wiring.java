package io.podmuster.server;

import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.admission.Excess;
import io.podmuster.admission.Mutating;
import io.podmuster.admission.Review;
import io.podmuster.admission.Validating;
import io.podmuster.admission.Verdict;
import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.CacheBudget;
import io.podmuster.cluster.CachedView;
import io.podmuster.cluster.Caches;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Events;
import io.podmuster.cluster.LeaderTask;
import io.podmuster.cluster.Leadership;
import io.podmuster.cluster.LiveView;
import io.podmuster.cluster.Threads;
import io.podmuster.controller.GateController;
import io.podmuster.kube.ClusterView;
import io.podmuster.offload.LogRelay;
import io.podmuster.offload.OffloadController;
import io.podmuster.settings.ServerSettings;
import io.podmuster.settings.Settings;
import io.podmuster.watchdog.Watchdog;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The one place that builds Podmuster's plain classes and connects them. */
@Singleton
final class Wiring {
  /** What exists only with a cluster. */
  record ClusterAccess(Cluster cluster, Caches caches, CachedView view, Events events) {}

  /** Stamping needs no cache, so a list that is slow or hangs delays it no longer than this. */
  private static final Duration WAIT_FOR_CACHES = Duration.ofSeconds(20);

  private final long startedAt = System.nanoTime();
  private final ServeOptions options = Server.launch().options();
  private final Clock clock = Clock.systemUTC();
  private final BackgroundTasks background = new BackgroundTasks();
  private final MeterRegistry meters;
  private final ReloadingSettings settings;
  private final ServerTls tls;
  private final Optional<ClusterAccess> connection;
  private final Mutating mutating;
  private final Validating validating;
  private final Optional<LogRelay> logs;
  private volatile boolean cachesFilled;

  Wiring(MeterRegistry meters) {
    this.meters = meters;
    this.settings =
        new ReloadingSettings(
            options.config(), System.getenv(), Server.launch().settings(), meters);
    this.tls = new ServerTls(settings.get(), meters);
    this.connection = options.noCluster() ? Optional.empty() : Optional.of(connect());
    this.logs = connection.map(to -> new LogRelay(to.cluster(), settings, clock, meters));
    this.mutating = new Mutating(settings, view());
    this.validating = new Validating(settings, view(), this::liveView, freshReaders());
  }

  /** The controllers. Each runs on the replica that holds the Lease. */
  List<LeaderTask> leaderTasks(ClusterAccess to) {
    List<LeaderTask> tasks = new ArrayList<>();
    if (settings.get().server().releasePods()) {
      tasks.add(
          new GateController(to.cluster(), to.caches(), to.events(), settings, meters, clock));
    }
    tasks.add(new Watchdog(to.cluster(), to.view(), to.events(), settings, meters));
    tasks.add(
        new OffloadController(
            to.cluster(), to.caches(), to.view(), to.events(), settings, clock, meters));
    return tasks;
  }

  void start() {
    background.every(Duration.ofSeconds(1), "settings", settings::reload);
    tls.start(options.tlsDir(), connection.map(ClusterAccess::cluster), clock, background);
    connection.ifPresent(this::campaign);
  }

  void stop() {
    background.stop();
  }

  private ClusterAccess connect() {
    try {
      Cluster cluster =
          background.keep(Cluster.connectServer(options.kubeconfig(), settings.get().server()));
      Caches caches =
          background.keep(
              new Caches(cluster, CacheBudget.ofHeap(Runtime.getRuntime().maxMemory()), settings));
      return new ClusterAccess(
          cluster, caches, new CachedView(caches), background.keep(new Events(cluster, clock)));
    } catch (ApiException e) {
      throw new StartupException(
          e.getMessage() + ". To serve without a cluster, pass --no-cluster");
    }
  }

  private void campaign(ClusterAccess to) {
    ServerSettings server = settings.get().server();
    Leadership leadership =
        background.keep(
            new Leadership(
                to.cluster(), server.namespace(), server.leaseDuration(), clock, leaderTasks(to)));
    background.every(
        Duration.ofSeconds(2),
        "metrics",
        new ClusterMetrics(to.caches(), leadership, meters)::update);
  }

  /** What readiness still waits for. Caches count only until they have been filled once. */
  List<String> waitingFor() {
    List<String> missing = new ArrayList<>();
    if (!tls.identity().isValid()) {
      missing.add("certificate");
    }
    if (connection.map(to -> hasWaitedFor(to.caches())).orElse(true)) {
      cachesFilled = true;
    }
    if (!cachesFilled) {
      missing.add("caches");
    }
    return missing;
  }

  private boolean hasWaitedFor(Caches caches) {
    return caches.isConnected()
        && (caches.isSettled() || System.nanoTime() - startedAt > WAIT_FOR_CACHES.toNanos());
  }

  /** What cannot be looked up at present, by resource. */
  Map<String, String> unknown() {
    return connection.<Map<String, String>>map(to -> to.caches().unknown()).orElse(Map.of());
  }

  Settings settings() {
    return settings.get();
  }

  Optional<LogRelay> logs() {
    return logs;
  }

  ServerTls tls() {
    return tls;
  }

  CompletableFuture<Verdict> review(WebhookRoute webhook, Review review) {
    return switch (webhook) {
      case MUTATE -> CompletableFuture.completedFuture(mutating.review(review));
      case VALIDATE -> validating.review(review).toCompletableFuture();
    };
  }

  Verdict review(WebhookRoute webhook, Review outline, Excess excess) {
    return switch (webhook) {
      case MUTATE -> mutating.review(outline, excess);
      case VALIDATE -> validating.review(outline, excess);
    };
  }

  Optional<Verdict> mutateWithin(long steps, Review review) {
    return mutating.reviewWithin(steps, review);
  }

  /** A review that reads nothing from the API server, whatever it holds. */
  CompletableFuture<Verdict> reviewFromCaches(WebhookRoute webhook, Review review) {
    return webhook == WebhookRoute.MUTATE
        ? review(webhook, review)
        : new Validating(settings, view()).review(review).toCompletableFuture();
  }

  private ClusterView view() {
    return connection.<ClusterView>map(ClusterAccess::view).orElse(ClusterView.BLIND);
  }

  private ClusterView liveView() {
    return connection.<ClusterView>map(to -> new LiveView(to.cluster())).orElse(ClusterView.BLIND);
  }

  /** A review that finds no room here is answered from the caches. */
  private static Executor freshReaders() {
    ThreadPoolExecutor readers =
        new ThreadPoolExecutor(
            4, 4, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(16), Threads.named("fresh-read"));
    readers.allowCoreThreadTimeOut(true);
    return readers;
  }
}
