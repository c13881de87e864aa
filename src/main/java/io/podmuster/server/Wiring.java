package io.podmuster.server;

import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.admission.Mutating;
import io.podmuster.admission.Validating;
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
import io.podmuster.gate.GateController;
import io.podmuster.kube.ClusterView;
import io.podmuster.model.Registry;
import io.podmuster.offload.LogRelay;
import io.podmuster.offload.OffloadController;
import io.podmuster.settings.ServerSettings;
import io.podmuster.watchdog.GangReporter;
import io.podmuster.watchdog.Watchdog;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Builds the classes that know no Quarkus, from the caches to the controllers, and connects them.
 */
@Singleton
final class Wiring {
  /** What exists only with a cluster. */
  private record ClusterAccess(Cluster cluster, Caches caches, CachedView view, Events events) {}

  /** Stamping needs no cache, so a list that is slow or hangs delays it no longer than this. */
  private static final Duration WAIT_FOR_CACHES = Duration.ofSeconds(20);

  private final long startedAt = System.nanoTime();
  private final Clock clock = Clock.systemUTC();
  private final Registry registry;
  private final ReloadingSettings settings;
  private final ServerTls tls;
  private final BackgroundTasks background;
  private final MeterRegistry meters;
  private final Optional<ClusterAccess> connection;
  private volatile boolean cachesFilled;

  Wiring(
      ServeOptions options,
      Registry registry,
      ReloadingSettings settings,
      ServerTls tls,
      BackgroundTasks background,
      MeterRegistry meters) {
    this.registry = registry;
    this.settings = settings;
    this.tls = tls;
    this.background = background;
    this.meters = meters;
    this.connection = options.noCluster() ? Optional.empty() : Optional.of(connect(options));
  }

  @Produces
  @Singleton
  Reviewers reviewers() {
    return new Reviewers(
        new Mutating(registry, settings, view()),
        new Validating(registry, settings, view(), this::liveView, freshReaders()));
  }

  /** Empty without a cluster. */
  @Produces
  @Singleton
  Optional<LogRelay> logs() {
    return connection.map(to -> new LogRelay(to.cluster(), settings, clock, meters));
  }

  /** The controllers. Each runs on the replica that holds the Lease. */
  private List<LeaderTask> leaderTasks(ClusterAccess to) {
    List<LeaderTask> tasks = new ArrayList<>();
    if (settings.get().server().releasePods()) {
      tasks.add(
          new GateController(to.cluster(), to.caches(), to.events(), settings, meters, clock));
    }
    tasks.add(new Watchdog(registry, to.cluster(), to.view(), to.events(), settings, meters));
    tasks.add(
        new OffloadController(
            to.cluster(), to.caches(), to.view(), to.events(), settings, clock, meters));
    // Where Podmuster makes no groups, its caches hold no gang's pods.
    if (settings.get().server().releasePods()) {
      tasks.add(new GangReporter(to.caches(), to.view(), to.events(), settings, meters, clock));
    }
    return tasks;
  }

  void start() {
    background.every(Duration.ofSeconds(1), "settings", settings::reload);
    tls.start(connection.map(ClusterAccess::cluster), clock, background);
    connection.ifPresent(this::campaign);
  }

  private ClusterAccess connect(ServeOptions options) {
    try {
      Cluster cluster =
          background.keep(Cluster.connectServer(options.kubeconfig(), settings.get().server()));
      Caches caches =
          background.keep(
              new Caches(
                  cluster,
                  CacheBudget.ofHeap(Runtime.getRuntime().maxMemory()),
                  registry,
                  settings));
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
