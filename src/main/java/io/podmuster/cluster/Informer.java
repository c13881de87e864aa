package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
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

  /** Called under the informer's lock once the copy has changed, so it must not block. */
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

  private static final Logger LOG = Logger.getLogger(Informer.class);
  private static final Shelf EMPTY = new Shelf(Shelf.Mode.KEPT);

  private final Selection selection;
  private final Kind kind;
  private final CacheBudget budget;
  private final Map<String, Shelf> shelves = new ConcurrentHashMap<>();
  private final Map<Object, Index> indexes = new ConcurrentHashMap<>();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private volatile State state = State.STARTING;
  private volatile Optional<String> version = Optional.empty();
  private volatile String failure = "";
  private volatile boolean watching;
  private final AtomicLong expirations = new AtomicLong();

  Informer(Selection selection, CacheBudget budget) {
    this.selection = selection;
    this.kind = selection.kind();
    this.budget = budget;
    budget.add(this);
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
    return shelf(namespace).mode() != Shelf.Mode.KEPT;
  }

  public List<String> droppedNamespaces() {
    return shelves.keySet().stream().filter(this::hasDropped).toList();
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
    Collection<Shelf> all = shelves.values();
    return new Size(
        all.stream().mapToLong(shelf -> shelf.objects().size()).sum(),
        all.stream().mapToLong(Shelf::heldBytes).sum(),
        all.stream().mapToLong(shelf -> shelf.skipped().size()).sum(),
        droppedNamespaces().size());
  }

  public Lookup get(String namespace, String name) {
    // State and mode are read first: a copy that is still being filled must not answer "absent".
    State known = state;
    Shelf shelf = shelf(namespace);
    return switch (known) {
      case SYNCED -> find(shelf, name);
      case STARTING -> new Lookup.Unknown(kind.resource() + " have not been read yet");
      case NOT_SERVED -> new Lookup.Unknown("the cluster does not serve " + kind.resource());
      case FORBIDDEN -> new Lookup.Unknown("Podmuster may not watch " + kind.resource());
      case FAILING -> new Lookup.Unknown(kind.resource() + " cannot be listed: " + failure);
    };
  }

  private Lookup find(Shelf shelf, String name) {
    if (shelf.mode() != Shelf.Mode.KEPT) {
      return new Lookup.Unknown("Podmuster has no room for the " + kind.resource() + " here");
    }
    return shelf.find(name);
  }

  /** The objects in one namespace; empty unless all of them are known. */
  public Optional<Collection<Field>> list(String namespace) {
    boolean synced = isSynced();
    Shelf shelf = shelf(namespace);
    return synced && shelf.mode() == Shelf.Mode.KEPT && shelf.skipped().isEmpty()
        ? Optional.of(shelf.objects().values())
        : Optional.empty();
  }

  /** Every object that is held. Reading them all takes some 20 µs for each. */
  public List<Field> all() {
    return shelves.values().stream().flatMap(shelf -> shelf.objects().values().stream()).toList();
  }

  /** The index of this name, made on first use. Objects whose key is empty are left out of it. */
  public Index index(Object name, Function<Field, String> key) {
    Index known = indexes.get(name);
    return known == null ? addIndex(name, key) : known;
  }

  private synchronized Index addIndex(Object name, Function<Field, String> key) {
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
    all().forEach(object -> tell(() -> listener.changed(Field.ABSENT, object)));
    return () -> listeners.remove(listener);
  }

  /**
   * @param isNew whether the object has not been reported before
   */
  void put(Item item, boolean isNew) {
    Field object = item.object();
    store(
        Meta.namespace(object),
        Meta.name(object),
        item.tooLarge() ? Field.ABSENT : Packed.pack(Trim.forCache(kind, object)),
        item,
        isNew);
    budget.enforce();
  }

  private synchronized void store(
      String namespace, String name, Field packed, Item item, boolean isNew) {
    Shelf shelf = shelves.computeIfAbsent(namespace, unused -> new Shelf(Shelf.Mode.KEPT));
    if (shelf.mode() == Shelf.Mode.DROPPED) {
      if (isNew) {
        shelf.countIn(kind, packed);
      }
      announce(Field.ABSENT, packed);
      return;
    }
    if (item.tooLarge() && !shelf.skipped().containsKey(name)) {
      LOG.warnf("Skipping an object: %s", item.problem());
    }
    long bytes = shelf.bytes();
    Field before =
        item.tooLarge() ? shelf.skip(kind, name, item.problem()) : shelf.put(kind, name, packed);
    budget.charge(shelf.bytes() - bytes);
    if (before.isPresent() && !Meta.uid(before).equals(Meta.uid(item.object()))) {
      // A successor of the same name was first seen in a list: its predecessor is gone.
      replaced(before, Field.ABSENT);
      before = Field.ABSENT;
    }
    replaced(before, packed);
  }

  synchronized void remove(Field object) {
    String namespace = Meta.namespace(object);
    Shelf shelf = shelf(namespace);
    if (shelf.mode() == Shelf.Mode.DROPPED) {
      shelf.countOut();
      announce(Trim.forCache(kind, object), Field.ABSENT);
      forgetIfEmpty(namespace, shelf);
    } else {
      remove(namespace, Meta.name(object));
    }
  }

  synchronized void remove(String namespace, String name) {
    Shelf shelf = shelves.get(namespace);
    if (shelf != null && shelf.mode() != Shelf.Mode.DROPPED) {
      long bytes = shelf.bytes();
      Field before = shelf.remove(kind, name);
      budget.charge(shelf.bytes() - bytes);
      forgetIfEmpty(namespace, shelf);
      replaced(before, Field.ABSENT);
    }
  }

  private void forgetIfEmpty(String namespace, Shelf shelf) {
    if (shelf.isEmpty() && shelf.mode() != Shelf.Mode.REFILLING) {
      shelves.remove(namespace);
    }
  }

  /** The shelves that can give way, with what each would free. */
  Map<String, Long> bytesByNamespace() {
    Map<String, Long> bytes = new HashMap<>();
    shelves.forEach((namespace, shelf) -> bytes.put(namespace, shelf.heldBytes()));
    bytes.values().removeIf(each -> each == 0);
    return bytes;
  }

  synchronized void drop(String namespace) {
    Shelf shelf = shelves.get(namespace);
    if (shelf != null && shelf.mode() != Shelf.Mode.DROPPED) {
      shelves.put(namespace, shelf.dropped());
      budget.charge(-shelf.bytes());
      Set<Field> objects = Collections.newSetFromMap(new IdentityHashMap<>());
      objects.addAll(shelf.objects().values());
      indexes.values().forEach(index -> index.removeAll(objects));
      listeners.forEach(listener -> tell(() -> listener.dropped(namespace)));
    }
  }

  /** Whether a new list would bring a dropped namespace back. */
  boolean canRefill() {
    return shelves.values().stream()
        .anyMatch(
            shelf -> shelf.mode() == Shelf.Mode.DROPPED && shelf.bytes() < budget.roomToRefill());
  }

  /** Dropped namespaces are refilled as far as they fit, and the others counted anew. */
  synchronized Listing startListing() {
    long room = budget.roomToRefill();
    Map<String, Set<String>> names = new HashMap<>();
    for (Map.Entry<String, Shelf> entry : shelves.entrySet()) {
      Shelf shelf = entry.getValue();
      if (shelf.mode() != Shelf.Mode.DROPPED) {
        names.put(entry.getKey(), shelf.names());
      } else if (shelf.bytes() < room) {
        room -= shelf.bytes();
        entry.setValue(new Shelf(Shelf.Mode.REFILLING));
      } else {
        entry.setValue(new Shelf(Shelf.Mode.DROPPED));
      }
    }
    return new Listing(names);
  }

  /** One list of all objects, which replaces what is held. */
  final class Listing {
    private final Map<String, Set<String>> unseen;

    private Listing(Map<String, Set<String>> names) {
      this.unseen = names;
    }

    /** An object that has not changed keeps its place and wakes nobody. */
    void add(Item item) {
      Field object = item.object();
      String namespace = Meta.namespace(object);
      Set<String> names = unseen.get(namespace);
      boolean isNew = names == null || !names.remove(Meta.name(object));
      Field known = shelf(namespace).get(Meta.name(object));
      if (known.isAbsent()
          || !Meta.resourceVersion(known).equals(Meta.resourceVersion(object))
          || !known.get("apiVersion").is(object.get("apiVersion").text())) {
        put(item, isNew);
      }
    }

    void finish() {
      unseen.forEach((namespace, names) -> names.forEach(name -> remove(namespace, name)));
      shelves.keySet().forEach(Informer.this::settle);
    }
  }

  private synchronized void settle(String namespace) {
    Shelf shelf = shelf(namespace);
    if (shelf.mode() == Shelf.Mode.REFILLING) {
      shelf.refilled();
      LOG.infof("There is room again for the %s of namespace %s", kind.resource(), namespace);
      shelf.objects().values().forEach(object -> announce(Field.ABSENT, object));
      listeners.forEach(listener -> tell(listener::stateChanged));
    }
    forgetIfEmpty(namespace, shelf);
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

  void fail(Optional<String> servedVersion, String why) {
    failure = why;
    enter(State.FAILING, servedVersion);
  }

  private void replaced(Field before, Field after) {
    indexes.values().forEach(index -> index.replace(before, after));
    announce(before, after);
  }

  private void announce(Field before, Field after) {
    if (before.isPresent() || after.isPresent()) {
      listeners.forEach(listener -> tell(() -> listener.changed(before, after)));
    }
  }

  private void tell(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException e) {
      LOG.errorf(e, "A listener for %s failed", kind.resource());
    }
  }

  private Shelf shelf(String namespace) {
    return shelves.getOrDefault(kind.namespaced() ? namespace : "", EMPTY);
  }
}
