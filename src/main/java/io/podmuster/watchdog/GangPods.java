package io.podmuster.watchdog;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.model.Registry;
import io.podmuster.why.Lineage;
import io.podmuster.why.Suspicion;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The cached pods of one namespace by workload, and which workloads may be stuck. It follows each
 * change, so that a report reads only the pods of those. For one thread.
 */
final class GangPods {
  /** The pods of one workload, or of a group that several may share. */
  private static final class Entry {
    private final Set<JsonNode> pods = Collections.newSetFromMap(new IdentityHashMap<>(2));
    private Set<String> topUids = Set.of();
    private boolean changed;
    private boolean suspect;
  }

  private final Registry registry;
  private final NodeUse nodeUse;
  private final Map<String, Entry> entries = new HashMap<>();

  GangPods(Registry registry, NodeUse nodeUse) {
    this.registry = registry;
    this.nodeUse = nodeUse;
  }

  void replace(Field before, Field after) {
    if (before.isPresent()) {
      entries.computeIfPresent(
          keyOf(before),
          (unused, entry) -> {
            if (entry.pods.remove(before.node())) {
              nodeUse.remove(before);
            }
            entry.changed = true;
            return entry.pods.isEmpty() ? null : entry;
          });
    }
    if (after.isPresent()) {
      Entry entry = entries.computeIfAbsent(keyOf(after), unused -> new Entry());
      if (entry.pods.add(after.node())) {
        nodeUse.add(after);
      }
      entry.changed = true;
    }
  }

  private String keyOf(Field pod) {
    return registry
        .membership(pod)
        .filter(member -> Level.of(pod).orElse(Level.EXISTING) != Level.EXISTING)
        .map(member -> member.shape() + "/" + member.workload())
        .orElseGet(() -> pod.label(Keys.GROUP).text());
  }

  void clear() {
    entries.values().forEach(entry -> entry.pods.forEach(pod -> nodeUse.remove(Field.of(pod))));
    entries.clear();
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /** All pods of the workloads that may be stuck, and of those with these UIDs. */
  List<Field> ofSuspects(Set<String> waitingUids, Context context) {
    Set<String> wanted = new HashSet<>(waitingUids);
    for (Entry entry : entries.values()) {
      // A suspect is cleared without any change to its pods when its minimum is lowered.
      if (entry.changed || entry.suspect) {
        List<Field> pods = podsOf(entry);

        entry.suspect = Suspicion.holdsFor(pods, context);
        List<Field> tops = tops(pods, context);
        entry.topUids = Set.copyOf(Lists.map(tops, Meta::uid));
        // A workload may reach its cache after its pods, and must not then seem to have none.
        entry.changed =
            Lists.any(
                tops,
                top ->
                    Kinds.POD.describes(top)
                        && registry.membership(top).filter(member -> !member.isBare()).isPresent());
      }
      if (entry.suspect) {
        wanted.addAll(entry.topUids);
      }
    }
    return entries.values().stream()
        .filter(entry -> entry.suspect || entry.topUids.stream().anyMatch(wanted::contains))
        .flatMap(entry -> podsOf(entry).stream())
        .toList();
  }

  private List<Field> tops(List<Field> pods, Context context) {
    Set<String> workloads = new HashSet<>();
    return pods.stream()
        .filter(pod -> workloads.add(registry.membership(pod).map(Membership::workload).orElse("")))
        .map(pod -> Lineage.topOf(pod, context))
        .toList();
  }

  private static List<Field> podsOf(Entry entry) {
    return entry.pods.stream().map(Field::of).toList();
  }
}
