package io.podmuster.cluster;

import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Overview;
import io.podmuster.model.Integration;
import io.podmuster.model.Registry;
import io.podmuster.settings.Settings;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The process's informers, one for each selection, each started on first use. A kind that the
 * cluster does not serve is looked for again and again, so its CRD may be installed or removed at
 * any time.
 */
public final class Caches implements AutoCloseable {
  /** The pods that Podmuster has stamped. Others never reach the process. */
  public static final Selection GROUP_PODS = Selection.of(Kinds.POD).withLabels(Keys.GROUP);

  private static final Logger LOG = Logger.getLogger(Caches.class);
  private static final long DISCOVERY_MILLIS = 3_000;

  private final Cluster cluster;
  private final CacheBudget budget;
  private final Registry registry;
  private final Supplier<Settings> settings;
  private final Map<Selection, Informer> informers = new ConcurrentHashMap<>();
  private final Map<Informer, Thread> watchers = new ConcurrentHashMap<>();
  private final Semaphore newInformers = new Semaphore(0);
  private final Thread starter;
  private @Nullable Overviews overviews;

  public Caches(
      Cluster cluster, CacheBudget budget, Registry registry, Supplier<Settings> settings) {
    this.registry = registry;
    this.settings = settings;
    this.budget = budget;
    this.cluster = cluster;
    this.starter = Threads.start("discovery", this::startWatchersForEver);
  }

  /** Every object of a kind. Use {@link #GROUP_PODS} for pods. */
  public Informer of(Kind kind) {
    return of(Selection.of(kind));
  }

  public Informer of(Selection selection) {
    Informer informer = informers.get(selection);
    if (informer == null) {
      informer =
          informers.computeIfAbsent(selection, unused -> new Informer(selection, budget, registry));
      newInformers.release();
    }
    return informer;
  }

  /** Starts them on first use, with their informers. */
  synchronized Overviews overviews() {
    if (overviews == null) {
      Map<Overview<?>, Informer> sources = new LinkedHashMap<>();
      registry
          .all(Integration.Surveyed.class)
          .forEach(each -> sources.put(each.overview(), of(each.overview().kind())));
      overviews = new Overviews(sources);
    }
    return overviews;
  }

  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    return overviews().get(overview);
  }

  public Collection<Informer> all() {
    return Collections.unmodifiableCollection(informers.values());
  }

  /** What is known of the kinds, and so what is kept of each object. */
  public Registry registry() {
    return registry;
  }

  public CacheBudget budget() {
    return budget;
  }

  /** Whether the API server has answered for any kind at all. */
  public boolean isConnected() {
    return all().stream()
        .map(Informer::state)
        .anyMatch(state -> state != Informer.State.STARTING && state != Informer.State.FAILING);
  }

  /** Whether no first list is under way. A kind that is absent, forbidden or failing has none. */
  public boolean isSettled() {
    return all().stream().noneMatch(informer -> informer.state() == Informer.State.STARTING);
  }

  /** The resources that are served but cannot be looked up, wholly or in part, with the reason. */
  public SortedMap<String, String> unknown() {
    SortedMap<String, String> reasons = new TreeMap<>();
    for (Informer informer : all()) {
      Informer.Size size = informer.size();
      String reason =
          switch (informer.state()) {
            case STARTING -> "not read yet";
            case FORBIDDEN -> "forbidden";
            case FAILING -> "cannot be listed";
            case NOT_SERVED -> "";
            case SYNCED ->
                size.droppedNamespaces() > 0
                    ? "namespaces without room: " + size.droppedNamespaces()
                    : size.skipped() > 0 ? "objects too large: " + size.skipped() : "";
          };
      if (!reason.isEmpty()) {
        reasons.put(informer.selection().kind().resource(), reason);
      }
    }
    return reasons;
  }

  private void startWatchersForEver() {
    try {
      while (true) {
        if (!newInformers.tryAcquire(DISCOVERY_MILLIS, TimeUnit.MILLISECONDS)) {
          cluster.rediscover();
        }
        newInformers.drainPermits();
        all().forEach(this::startIfServed);
      }
    } catch (InterruptedException e) {
      watchers.values().forEach(Thread::interrupt);
    }
  }

  private void startIfServed(Informer informer) {
    Thread watcher = watchers.get(informer);
    if (watcher != null && watcher.isAlive()) {
      return;
    }
    Kind kind = informer.selection().kind();
    try {
      if (cluster.version(kind).isEmpty()) {
        informer.enter(Informer.State.NOT_SERVED, Optional.empty());
        return;
      }
    } catch (RuntimeException e) {
      LOG.debugf("Cannot tell whether %s are served: %s", kind.resource(), e.getMessage());
      // A first list meets the same failure, and reports it.
      if (informer.state() != Informer.State.STARTING) {
        return;
      }
    }
    Runnable task =
        new ListAndWatch(
            cluster,
            informer,
            registry,
            settings,
            () -> all().stream().anyMatch(Informer::isWatching),
            System::nanoTime);
    watchers.put(informer, Threads.start("watch-" + kind.plural(), task));
  }

  @Override
  public synchronized void close() {
    starter.interrupt();
    if (overviews != null) {
      overviews.close();
    }
  }
}
