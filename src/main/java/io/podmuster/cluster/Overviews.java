package io.podmuster.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Overview;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/**
 * Keeps each {@link Overview} up with its informer, on a thread of its own, so that no review waits
 * for one.
 */
final class Overviews implements AutoCloseable {
  /**
   * After an analysis the thread rests this many times as long, so churn costs at most a tenth of a
   * core.
   */
  private static final int REST = 9;

  private static final Logger LOG = Logger.getLogger(Overviews.class);

  private static final class Kept {
    private final Informer informer;
    private final AtomicLong changes = new AtomicLong(1);
    private volatile Made made = new Made(Optional.empty(), 0);

    Kept(Informer informer) {
      this.informer = informer;
    }
  }

  /**
   * @param changes how many had been counted when the objects were read
   */
  private record Made(Optional<?> value, long changes) {}

  private final Map<Overview<?>, Kept> kept = new LinkedHashMap<>();
  private final List<Consumer<Kind>> listeners = new CopyOnWriteArrayList<>();
  private final Semaphore news = new Semaphore(1);
  private final Thread thread;

  Overviews(Map<Overview<?>, Informer> informers) {
    informers.forEach((overview, informer) -> kept.put(overview, new Kept(informer)));
    kept.values()
        .forEach(
            each ->
                each.informer.subscribe(
                    new Informer.Listener() {
                      @Override
                      public void changed(Field before, Field after) {
                        if (before.isAbsent()
                            || after.isAbsent()
                            || !content(before).equals(content(after))) {
                          stateChanged();
                        }
                      }

                      @Override
                      public void stateChanged() {
                        each.changes.incrementAndGet();
                        news.release();
                      }
                    }));
    thread = Threads.start("overviews", this::analyseForEver);
  }

  /** A heartbeat changes nothing that a cache keeps of a node, except its version. */
  private static List<JsonNode> content(Field object) {
    return Lists.map(
        List.of("/metadata/labels", "/metadata/deletionTimestamp", "/spec", "/status"),
        object.node()::at);
  }

  <T> Optional<Overview.Seen<T>> get(Overview<T> overview) {
    Kept own = kept.get(overview);
    if (own == null) {
      return Optional.empty();
    }
    Made made = own.made;
    return made.value()
        .map(
            value ->
                new Overview.Seen<>(
                    overview.type().cast(value),
                    made.changes() == own.changes.get() && own.informer.isWatching()));
  }

  /** Tells of each kind whose overview has changed. */
  Informer.Subscription subscribe(Consumer<Kind> listener) {
    listeners.add(listener);
    return () -> listeners.remove(listener);
  }

  private void analyseForEver() {
    try {
      while (true) {
        news.acquire();
        news.drainPermits();
        long start = System.nanoTime();
        kept.forEach(this::analyse);
        TimeUnit.NANOSECONDS.sleep(REST * (System.nanoTime() - start));
      }
    } catch (InterruptedException e) {
      // Closed.
    }
  }

  private void analyse(Overview<?> overview, Kept own) {
    long changes = own.changes.get();
    Made before = own.made;
    if (changes == before.changes()) {
      return;
    }
    Informer informer = own.informer;
    // An upper bound that leaves out a node is none.
    boolean known =
        overview.kind().namespaced() ? informer.isSynced() : informer.list("").isPresent();
    Optional<?> value = Optional.empty();
    try {
      value = known ? Optional.of(overview.analysis().apply(informer.all())) : value;
    } catch (RuntimeException e) {
      LOG.errorf(e, "Cannot analyse the %s", overview.kind().resource());
    }
    boolean same = value.equals(before.value());
    own.made = new Made(same ? before.value() : value, changes);
    if (!same) {
      listeners.forEach(listener -> listener.accept(overview.kind()));
    }
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
