package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * A local copy of some objects, kept current by a watch. The objects are trimmed (see {@link
 * Trim}), shared, and must be neither changed nor written back.
 */
public final class Informer {
  public enum State {
    /** The first list has not arrived. */
    STARTING,
    SYNCED,
    NOT_SERVED,
    FORBIDDEN
  }

  /** Called on the watch's own thread once the copy has changed, so it must not block. */
  @FunctionalInterface
  public interface Listener {
    /** {@code before} is absent for a new object, and {@code after} for one that is gone. */
    void changed(Field before, Field after);

    /** The {@link Informer#state} has changed, as when a CRD is installed. */
    default void stateChanged() {}
  }

  /** Ends a subscription. */
  @FunctionalInterface
  public interface Subscription extends AutoCloseable {
    @Override
    void close();
  }

  private static final Logger LOG = Logger.getLogger(Informer.class);

  private final Selection selection;
  private final Map<String, Map<String, Field>> byNamespace = new ConcurrentHashMap<>();
  private final Map<Object, Index> indexes = new HashMap<>();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private volatile State state = State.STARTING;
  private volatile Optional<String> version = Optional.empty();
  private volatile boolean watching;
  private final AtomicLong expirations = new AtomicLong();

  /** Siblings are created and listed in a row, so the next pod is likely to resemble this one. */
  private Field latest = Field.ABSENT;

  Informer(Selection selection) {
    this.selection = selection;
  }

  public Selection selection() {
    return selection;
  }

  public State state() {
    return state;
  }

  /** Whether the cluster serves the kind, as far as the state tells. */
  public ClusterView.Served served() {
    return switch (state) {
      case SYNCED, FORBIDDEN -> ClusterView.Served.YES;
      case NOT_SERVED -> ClusterView.Served.NO;
      case STARTING -> ClusterView.Served.UNKNOWN;
    };
  }

  public boolean isSynced() {
    return state == State.SYNCED;
  }

  /** False while the watch is broken and the copy may be growing stale. */
  public boolean isWatching() {
    return watching;
  }

  /** How often the watch could not be resumed, so that everything had to be listed again. */
  public long expirations() {
    return expirations.get();
  }

  /** The version of the cached objects. */
  public Optional<String> version() {
    return version;
  }

  public Lookup get(String namespace, String name) {
    // The state is read first: a copy that is still being filled must not answer "absent".
    State known = state;
    Field object = byNamespace.getOrDefault(scope(namespace), Map.of()).get(name);
    String resource = selection.kind().resource();
    return switch (known) {
      case SYNCED -> object == null ? new Lookup.Absent() : new Lookup.Found(object);
      case STARTING -> new Lookup.Unknown(resource + " have not been read yet");
      case NOT_SERVED -> new Lookup.Unknown("the cluster does not serve " + resource);
      case FORBIDDEN -> new Lookup.Unknown("Podmuster may not watch " + resource);
    };
  }

  /** The objects in one namespace. */
  public List<Field> list(String namespace) {
    return List.copyOf(byNamespace.getOrDefault(scope(namespace), Map.of()).values());
  }

  public List<Field> all() {
    return byNamespace.values().stream().flatMap(objects -> objects.values().stream()).toList();
  }

  /** The index of this name, made on first use. Objects whose key is empty are left out of it. */
  public synchronized Index index(Object name, Function<Field, String> key) {
    return indexes.computeIfAbsent(
        name,
        unused -> {
          Index index = new Index(key);
          all().forEach(object -> index.replace(Field.ABSENT, object));
          return index;
        });
  }

  /** Reports each cached object as new, then every change. */
  public synchronized Subscription subscribe(Listener listener) {
    listeners.add(listener);
    all().forEach(object -> listener.changed(Field.ABSENT, object));
    return () -> listeners.remove(listener);
  }

  synchronized void put(Field object) {
    if (selection.kind().equals(Kinds.POD)) {
      Field known =
          byNamespace.getOrDefault(Meta.namespace(object), Map.of()).get(Meta.name(object));
      Trim.share(object.node(), (known == null ? latest : known).node());
      latest = object;
    }
    Field before =
        byNamespace
            .computeIfAbsent(Meta.namespace(object), unused -> new ConcurrentHashMap<>())
            .put(Meta.name(object), object);
    if (before != null && !Meta.uid(before).equals(Meta.uid(object))) {
      // A successor of the same name was first seen in a list: its predecessor is gone.
      announce(before, Field.ABSENT);
      before = null;
    }
    announce(before == null ? Field.ABSENT : before, object);
  }

  synchronized void remove(Field object) {
    String namespace = Meta.namespace(object);
    Map<String, Field> objects = byNamespace.get(namespace);
    Field before = objects == null ? null : objects.remove(Meta.name(object));
    if (before != null) {
      byNamespace.remove(namespace, Map.of());
      announce(before, Field.ABSENT);
    }
  }

  /** Takes an object from a list; one that has not changed keeps its place and wakes nobody. */
  void putIfChanged(Field object) {
    Field known = byNamespace.getOrDefault(Meta.namespace(object), Map.of()).get(Meta.name(object));
    if (known == null
        || !Meta.resourceVersion(known).equals(Meta.resourceVersion(object))
        || !known.get("apiVersion").is(object.get("apiVersion").text())) {
      put(object);
    }
  }

  void retain(Set<String> uids) {
    all().stream().filter(object -> !uids.contains(Meta.uid(object))).forEach(this::remove);
  }

  void expired() {
    expirations.incrementAndGet();
  }

  void setWatching(boolean now) {
    watching = now;
  }

  synchronized void enter(State next, Optional<String> servedVersion) {
    if (state != next || !version.equals(servedVersion)) {
      version = servedVersion;
      state = next;
      listeners.forEach(listener -> tell(listener::stateChanged));
    }
  }

  private void announce(Field before, Field after) {
    indexes.values().forEach(index -> index.replace(before, after));
    listeners.forEach(listener -> tell(() -> listener.changed(before, after)));
  }

  private void tell(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException e) {
      LOG.errorf(e, "A listener for %s failed", selection.kind().resource());
    }
  }

  private String scope(String namespace) {
    return selection.kind().namespaced() ? namespace : "";
  }
}
