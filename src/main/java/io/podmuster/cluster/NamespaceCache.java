package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The objects of one informer in one namespace, and what they cost. Only {@link NamespaceCaches}
 * changes it, under its lock; anyone may read it.
 */
final class NamespaceCache {
  enum Mode {
    KEPT,
    /** There was no room. The objects are counted, and not held. */
    DROPPED,
    /** There is room again, and a list is bringing them back. */
    REFILLING
  }

  private final Map<String, Field> objects = new ConcurrentHashMap<>();
  private final Map<String, String> skipped = new ConcurrentHashMap<>();
  private final Map<String, Integer> podsByGroup = new HashMap<>();
  private volatile Mode mode;
  private volatile long bytes;
  private volatile long unheld;
  private String latestGroup = "";

  NamespaceCache(Mode mode) {
    this.mode = mode;
  }

  Mode mode() {
    return mode;
  }

  void refilled() {
    mode = Mode.KEPT;
  }

  /** The heap that the objects take, or would take if they were not dropped. */
  long bytes() {
    return bytes;
  }

  long heldBytes() {
    return mode == Mode.DROPPED ? 0 : bytes;
  }

  boolean isEmpty() {
    return objects.isEmpty() && skipped.isEmpty() && unheld == 0;
  }

  Field get(String name) {
    return objects.getOrDefault(name, Field.ABSENT);
  }

  /** An object moves between the two maps by being put into the other one first. */
  Lookup find(String name) {
    Field object = objects.get(name);
    String problem = object == null ? skipped.get(name) : null;
    if (problem != null) {
      return new Lookup.Unknown(problem);
    }
    object = object == null ? objects.get(name) : object;
    return object == null ? new Lookup.Absent() : new Lookup.Found(object);
  }

  /** Empty unless every object is here. */
  Optional<Collection<Field>> whole() {
    return mode == Mode.KEPT && skipped.isEmpty()
        ? Optional.of(objects().values())
        : Optional.empty();
  }

  Set<String> names() {
    Set<String> names = new HashSet<>(objects.keySet());
    names.addAll(skipped.keySet());
    return names;
  }

  Map<String, Field> objects() {
    return Collections.unmodifiableMap(objects);
  }

  /** Why each object that is too large to read was skipped, by name. */
  Map<String, String> skipped() {
    return Collections.unmodifiableMap(skipped);
  }

  /** Returns what it replaces. */
  Field put(HeapEstimate estimate, String name, Field packed) {
    Field before = Objects.requireNonNullElse(objects.put(name, packed), Field.ABSENT);
    skipped.remove(name);
    charge(estimate, packed, 1);
    charge(estimate, before, -1);
    return before;
  }

  Field skip(HeapEstimate estimate, String name, String problem) {
    skipped.put(name, problem);
    return take(estimate, name);
  }

  Field remove(HeapEstimate estimate, String name) {
    skipped.remove(name);
    return take(estimate, name);
  }

  /** A cache that only remembers how much this one held. */
  NamespaceCache dropped() {
    NamespaceCache tally = new NamespaceCache(Mode.DROPPED);
    tally.bytes = bytes;
    tally.unheld = (long) objects.size() + skipped.size();
    return tally;
  }

  /** Counts an object that a dropped cache does not hold. The pods of a group come in a row. */
  synchronized void countIn(HeapEstimate estimate, Field packed) {
    if (packed.isPresent()) {
      String group = groupOf(estimate, packed);
      bytes += estimate.of(packed) + (group.equals(latestGroup) ? 0 : HeapEstimate.GROUP);
      latestGroup = group;
    }
    unheld++;
  }

  synchronized void countOut() {
    if (unheld > 0) {
      bytes -= bytes / unheld;
      unheld--;
    }
  }

  private Field take(HeapEstimate estimate, String name) {
    Field before = Objects.requireNonNullElse(objects.remove(name), Field.ABSENT);
    charge(estimate, before, -1);
    return before;
  }

  private synchronized void charge(HeapEstimate estimate, Field packed, int sign) {
    if (packed.isAbsent()) {
      return;
    }
    int groups = podsByGroup.size();
    String group = groupOf(estimate, packed);
    if (!group.isEmpty()) {
      podsByGroup.merge(group, sign, (count, more) -> count + more == 0 ? null : count + more);
    }
    bytes += sign * estimate.of(packed) + (podsByGroup.size() - groups) * HeapEstimate.GROUP;
  }

  private static String groupOf(HeapEstimate estimate, Field object) {
    return estimate.kind().equals(Kinds.POD) ? object.label(Keys.GROUP).text() : "";
  }
}
