package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * What one informer holds: a shelf for each namespace, as far as the budget goes. Changes take
 * turns, and reads never wait.
 */
final class Shelves {
  private static final Logger LOG = Logger.getLogger(Shelves.class);
  private static final Shelf EMPTY = new Shelf(Shelf.Mode.KEPT);

  private final Kind kind;
  private final CacheBudget budget;
  private final Audience audience;
  private final Map<String, Shelf> byNamespace = new ConcurrentHashMap<>();

  Shelves(Kind kind, CacheBudget budget, Audience audience) {
    this.kind = kind;
    this.budget = budget;
    this.audience = audience;
    budget.add(this);
  }

  Kind kind() {
    return kind;
  }

  Shelf of(String namespace) {
    return byNamespace.getOrDefault(kind.namespaced() ? namespace : "", EMPTY);
  }

  Lookup find(String namespace, String name) {
    Shelf shelf = of(namespace);
    return shelf.mode() == Shelf.Mode.KEPT
        ? shelf.find(name)
        : new Lookup.Unknown("Podmuster has no room for the " + kind.resource() + " here");
  }

  List<Field> all() {
    return byNamespace.values().stream()
        .flatMap(shelf -> shelf.objects().values().stream())
        .toList();
  }

  /** Hands over all objects, none of which changes meanwhile. */
  synchronized <T> T whileStill(Function<List<Field>, T> task) {
    return task.apply(all());
  }

  List<String> droppedNamespaces() {
    return byNamespace.keySet().stream()
        .filter(name -> of(name).mode() != Shelf.Mode.KEPT)
        .toList();
  }

  Informer.Size size() {
    Collection<Shelf> all = byNamespace.values();
    return new Informer.Size(
        all.stream().mapToLong(shelf -> shelf.objects().size()).sum(),
        all.stream().mapToLong(Shelf::heldBytes).sum(),
        all.stream().mapToLong(shelf -> shelf.skipped().size()).sum(),
        droppedNamespaces().size());
  }

  /**
   * @param isNew whether the object has not been reported before
   */
  void put(Item item, boolean isNew) {
    Field object = item.object();
    store(
        Meta.namespace(object),
        Meta.name(object),
        item.tooLarge() ? Field.ABSENT : Packed.pack(object),
        item,
        isNew);
    budget.enforce();
  }

  private synchronized void store(
      String namespace, String name, Field packed, Item item, boolean isNew) {
    Shelf shelf = byNamespace.computeIfAbsent(namespace, unused -> new Shelf(Shelf.Mode.KEPT));
    if (shelf.mode() == Shelf.Mode.DROPPED) {
      if (isNew) {
        shelf.countIn(kind, packed);
      }
      audience.announce(Field.ABSENT, packed);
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
      audience.replaced(before, Field.ABSENT);
      before = Field.ABSENT;
    }
    audience.replaced(before, packed);
  }

  synchronized void remove(Field object) {
    String namespace = Meta.namespace(object);
    Shelf shelf = of(namespace);
    if (shelf.mode() == Shelf.Mode.DROPPED) {
      shelf.countOut();
      audience.announce(object, Field.ABSENT);
      forgetIfEmpty(namespace, shelf);
    } else {
      remove(namespace, Meta.name(object));
    }
  }

  synchronized void remove(String namespace, String name) {
    Shelf shelf = byNamespace.get(namespace);
    if (shelf != null && shelf.mode() != Shelf.Mode.DROPPED) {
      long bytes = shelf.bytes();
      Field before = shelf.remove(kind, name);
      budget.charge(shelf.bytes() - bytes);
      forgetIfEmpty(namespace, shelf);
      audience.replaced(before, Field.ABSENT);
    }
  }

  private void forgetIfEmpty(String namespace, Shelf shelf) {
    if (shelf.isEmpty() && shelf.mode() != Shelf.Mode.REFILLING) {
      byNamespace.remove(namespace);
    }
  }

  /** The shelves that can give way, with what each would free. */
  Map<String, Long> bytesByNamespace() {
    Map<String, Long> bytes = new HashMap<>();
    byNamespace.forEach((namespace, shelf) -> bytes.put(namespace, shelf.heldBytes()));
    bytes.values().removeIf(each -> each == 0);
    return bytes;
  }

  synchronized void drop(String namespace) {
    Shelf shelf = byNamespace.get(namespace);
    if (shelf != null && shelf.mode() != Shelf.Mode.DROPPED) {
      byNamespace.put(namespace, shelf.dropped());
      budget.charge(-shelf.bytes());
      audience.dropped(namespace, shelf.objects().values());
    }
  }

  /** Whether a new list would bring a dropped namespace back. */
  boolean canRefill() {
    return byNamespace.values().stream()
        .anyMatch(
            shelf -> shelf.mode() == Shelf.Mode.DROPPED && shelf.bytes() < budget.roomToRefill());
  }

  /** Dropped namespaces are refilled as far as they fit, and the others counted anew. */
  synchronized Listing startListing() {
    long room = budget.roomToRefill();
    Map<String, Set<String>> names = new HashMap<>();
    for (Map.Entry<String, Shelf> entry : byNamespace.entrySet()) {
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

    /**
     * An object that has not changed keeps its place and wakes nobody, unless it is stored anew.
     */
    void add(Item item, boolean anew) {
      Field object = item.object();
      String namespace = Meta.namespace(object);
      Set<String> names = unseen.get(namespace);
      boolean isNew = names == null || !names.remove(Meta.name(object));
      Field known = of(namespace).get(Meta.name(object));
      if (anew
          || known.isAbsent()
          || !Meta.resourceVersion(known).equals(Meta.resourceVersion(object))
          || !known.get("apiVersion").is(object.get("apiVersion").text())) {
        put(item, isNew);
      }
    }

    void finish() {
      unseen.forEach((namespace, names) -> names.forEach(name -> remove(namespace, name)));
      byNamespace.keySet().forEach(Shelves.this::settle);
    }
  }

  private synchronized void settle(String namespace) {
    Shelf shelf = of(namespace);
    if (shelf.mode() == Shelf.Mode.REFILLING) {
      shelf.refilled();
      LOG.infof("There is room again for the %s of namespace %s", kind.resource(), namespace);
      shelf.objects().values().forEach(object -> audience.announce(Field.ABSENT, object));
      audience.stateChanged();
    }
    forgetIfEmpty(namespace, shelf);
  }
}
