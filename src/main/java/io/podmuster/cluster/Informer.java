package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.model.Registry;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * A local copy of some objects, kept current by a watch. The objects are trimmed (see {@link Trim})
 * and {@link Packed}: keep a whole one if need be, never a part, and do not write them back.
 *
 * <p>A namespace may be dropped for want of room (see {@link CacheBudget}). Its objects then read
 * as unknown, though listeners still hear of each change.
 */
public final class Informer {

  public enum State {
    /** The first list has not arrived. */
    STARTING,
    SYNCED,
    NOT_SERVED,
    FORBIDDEN,
    /** The kind cannot be listed, as when its conversion webhook is down. */
    FAILING
  }

  /** Called on a watch's thread once the copy has changed, so it must not block. */
  @FunctionalInterface
  public interface Listener {
    /**
     * {@code before} is absent for a new object, and {@code after} for one that is gone. In a
     * dropped namespace every object that changes counts as new.
     */
    void changed(Field before, Field after);

    /** The {@link Informer#state} has changed, as when a CRD is installed. */
    default void stateChanged() {}

    /** What is remembered of this namespace's objects should go too. They return as new ones. */
    default void dropped(String namespace) {
      stateChanged();
    }
  }

  /** Ends a subscription. */
  @FunctionalInterface
  public interface Subscription extends AutoCloseable {
    @Override
    void close();
  }

  /**
   * @param skipped objects that are too large to read
   */
  public record Size(long objects, long bytes, long skipped, long droppedNamespaces) {}

  private final Selection selection;
  private final Kind kind;
  private final Subscribers subscribers;
  private final NamespaceCaches namespaces;
  private volatile State state = State.STARTING;
  private volatile Optional<String> version = Optional.empty();
  private volatile String failure = "";
  private volatile boolean watching;
  private final AtomicLong expirations = new AtomicLong();

  Informer(Selection selection, CacheBudget budget, Registry registry) {
    this.selection = selection;
    this.kind = selection.kind();
    this.subscribers = new Subscribers(kind);
    this.namespaces = new NamespaceCaches(new HeapEstimate(kind, registry), budget, subscribers);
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
      case FAILING -> version.isPresent() ? ClusterView.Served.YES : ClusterView.Served.UNKNOWN;
    };
  }

  public boolean isSynced() {
    return state == State.SYNCED;
  }

  /** Whether there was no room for the objects of this namespace. */
  public boolean hasDropped(String namespace) {
    return namespaces.of(namespace).mode() != NamespaceCache.Mode.KEPT;
  }

  /** Whether this object is too large to read. */
  public boolean hasSkipped(String namespace, String name) {
    return namespaces.of(namespace).skipped().containsKey(name);
  }

  public List<String> droppedNamespaces() {
    return namespaces.droppedNamespaces();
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

  public Size size() {
    return namespaces.size();
  }

  public Lookup get(String namespace, String name) {
    // The state is read first: a copy that is still being filled must not answer "absent".
    return switch (state) {
      case SYNCED -> namespaces.find(namespace, name);
      case STARTING -> new Lookup.Unknown(kind.resource() + " have not been read yet");
      case NOT_SERVED -> new Lookup.Unknown("the cluster does not serve " + kind.resource());
      case FORBIDDEN -> new Lookup.Unknown("Podmuster may not watch " + kind.resource());
      case FAILING -> new Lookup.Unknown(kind.resource() + " cannot be listed: " + failure);
    };
  }

  /** The objects in one namespace; empty unless all of them are known. */
  public Optional<Collection<Field>> list(String namespace) {
    return isSynced() ? namespaces.of(namespace).whole() : Optional.empty();
  }

  /** Every object that is held. Reading them all means unpacking each. */
  public List<Field> all() {
    return namespaces.all();
  }

  /** The index of this name, made on first use. Objects whose key is empty are left out of it. */
  public Index index(Object name, Function<Field, String> key) {
    return subscribers
        .index(name)
        .orElseGet(() -> namespaces.whileStill(all -> subscribers.addIndex(name, key, all)));
  }

  /** An index whose keys are the namespace, a slash, and this key. */
  public Index indexByNamespace(Function<Field, String> key) {
    return index(
        key,
        object -> {
          String value = key.apply(object);
          return value.isEmpty() ? "" : Meta.namespace(object) + "/" + value;
        });
  }

  /** Reports each cached object as new, then every change. */
  public Subscription subscribe(Listener listener) {
    return namespaces.whileStill(all -> subscribers.subscribe(listener, all));
  }

  NamespaceCaches namespaces() {
    return namespaces;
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
      subscribers.stateChanged();
    }
  }

  void fail(Optional<String> servedVersion, String why) {
    failure = why;
    enter(State.FAILING, servedVersion);
  }
}
