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
 * What one informer holds: a cache for each namespace, as far as the budget goes. Changes take
 * turns, and reads never wait.
 */
final class NamespaceCaches {
  private static final Logger LOG = Logger.getLogger(NamespaceCaches.class);
  private static final NamespaceCache EMPTY = new NamespaceCache(NamespaceCache.Mode.KEPT);

  private final Kind kind;
  private final HeapEstimate estimate;
  private final CacheBudget budget;
  private final Subscribers subscribers;
  private final Map<String, NamespaceCache> byNamespace = new ConcurrentHashMap<>();

  NamespaceCaches(HeapEstimate estimate, CacheBudget budget, Subscribers subscribers) {
    this.kind = estimate.kind();
    this.estimate = estimate;
    this.budget = budget;
    this.subscribers = subscribers;
    budget.add(this);
  }

  Kind kind() {
    return kind;
  }

  NamespaceCache of(String namespace) {
    return byNamespace.getOrDefault(kind.namespaced() ? namespace : "", EMPTY);
  }

  Lookup find(String namespace, String name) {
    NamespaceCache cache = of(namespace);
    return cache.mode() == NamespaceCache.Mode.KEPT
        ? cache.find(name)
        : new Lookup.Unknown("Podmuster has no room for the " + kind.resource() + " here");
  }

  List<Field> all() {
    return byNamespace.values().stream()
        .flatMap(cache -> cache.objects().values().stream())
        .toList();
  }

  /** Hands over all objects, none of which changes meanwhile. */
  synchronized <T> T whileStill(Function<List<Field>, T> task) {
    return task.apply(all());
  }

  List<String> droppedNamespaces() {
    return byNamespace.keySet().stream()
        .filter(name -> of(name).mode() != NamespaceCache.Mode.KEPT)
        .toList();
  }

  Informer.Size size() {
    Collection<NamespaceCache> all = byNamespace.values();
    return new Informer.Size(
        all.stream().mapToLong(cache -> cache.objects().size()).sum(),
        all.stream().mapToLong(NamespaceCache::heldBytes).sum(),
        all.stream().mapToLong(cache -> cache.skipped().size()).sum(),
        droppedNamespaces().size());
  }

  /**
   * @param isNew whether the object has not been reported before
   */
  void put(ReceivedObject item, boolean isNew) {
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
      String namespace, String name, Field packed, ReceivedObject item, boolean isNew) {
    NamespaceCache cache =
        byNamespace.computeIfAbsent(
            namespace, unused -> new NamespaceCache(NamespaceCache.Mode.KEPT));
    if (cache.mode() == NamespaceCache.Mode.DROPPED) {
      if (isNew) {
        cache.countIn(estimate, packed);
      }
      subscribers.announce(Field.ABSENT, packed);
      return;
    }
    if (item.tooLarge() && !cache.skipped().containsKey(name)) {
      LOG.warnf("Skipping an object: %s", item.problem());
    }
    long bytes = cache.bytes();
    Field before =
        item.tooLarge()
            ? cache.skip(estimate, name, item.problem())
            : cache.put(estimate, name, packed);
    budget.charge(cache.bytes() - bytes);
    if (before.isPresent() && !Meta.uid(before).equals(Meta.uid(item.object()))) {
      // A successor of the same name was first seen in a list: its predecessor is gone.
      subscribers.replaced(before, Field.ABSENT);
      before = Field.ABSENT;
    }
    subscribers.replaced(before, packed);
  }

  synchronized void remove(Field object) {
    String namespace = Meta.namespace(object);
    NamespaceCache cache = of(namespace);
    if (cache.mode() == NamespaceCache.Mode.DROPPED) {
      cache.countOut();
      subscribers.announce(object, Field.ABSENT);
      forgetIfEmpty(namespace, cache);
    } else {
      remove(namespace, Meta.name(object));
    }
  }

  synchronized void remove(String namespace, String name) {
    NamespaceCache cache = byNamespace.get(namespace);
    if (cache != null && cache.mode() != NamespaceCache.Mode.DROPPED) {
      long bytes = cache.bytes();
      Field before = cache.remove(estimate, name);
      budget.charge(cache.bytes() - bytes);
      forgetIfEmpty(namespace, cache);
      subscribers.replaced(before, Field.ABSENT);
    }
  }

  private void forgetIfEmpty(String namespace, NamespaceCache cache) {
    if (cache.isEmpty() && cache.mode() != NamespaceCache.Mode.REFILLING) {
      byNamespace.remove(namespace);
    }
  }

  /** The caches that can give way, with what each would free. */
  Map<String, Long> bytesByNamespace() {
    Map<String, Long> bytes = new HashMap<>();
    byNamespace.forEach((namespace, cache) -> bytes.put(namespace, cache.heldBytes()));
    bytes.values().removeIf(each -> each == 0);
    return bytes;
  }

  synchronized void drop(String namespace) {
    NamespaceCache cache = byNamespace.get(namespace);
    if (cache != null && cache.mode() != NamespaceCache.Mode.DROPPED) {
      byNamespace.put(namespace, cache.dropped());
      budget.charge(-cache.bytes());
      subscribers.dropped(namespace, cache.objects().values());
    }
  }

  /** Whether a new list would bring a dropped namespace back. */
  boolean canRefill() {
    return byNamespace.values().stream()
        .anyMatch(
            cache ->
                cache.mode() == NamespaceCache.Mode.DROPPED
                    && cache.bytes() < budget.roomToRefill());
  }

  /** Dropped namespaces are refilled as far as they fit, and the others counted anew. */
  synchronized Listing startListing() {
    long room = budget.roomToRefill();
    Map<String, Set<String>> names = new HashMap<>();
    for (Map.Entry<String, NamespaceCache> entry : byNamespace.entrySet()) {
      NamespaceCache cache = entry.getValue();
      if (cache.mode() != NamespaceCache.Mode.DROPPED) {
        names.put(entry.getKey(), cache.names());
      } else if (cache.bytes() < room) {
        room -= cache.bytes();
        entry.setValue(new NamespaceCache(NamespaceCache.Mode.REFILLING));
      } else {
        entry.setValue(new NamespaceCache(NamespaceCache.Mode.DROPPED));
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
    void add(ReceivedObject item, boolean anew) {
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
      byNamespace.keySet().forEach(NamespaceCaches.this::settle);
    }
  }

  private synchronized void settle(String namespace) {
    NamespaceCache cache = of(namespace);
    if (cache.mode() == NamespaceCache.Mode.REFILLING) {
      cache.refilled();
      LOG.infof("There is room again for the %s of namespace %s", kind.resource(), namespace);
      cache.objects().values().forEach(object -> subscribers.announce(Field.ABSENT, object));
      subscribers.stateChanged();
    }
    forgetIfEmpty(namespace, cache);
  }
}
