package io.podmuster.gate;

import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.LiveView;
import io.podmuster.cluster.Selection;
import io.podmuster.gate.plan.Action;
import io.podmuster.gate.plan.Decider;
import io.podmuster.gate.plan.GroupKey;
import io.podmuster.gate.plan.GroupSnapshot;
import io.podmuster.gate.plan.Roster;
import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.GroupNames;
import io.podmuster.model.Registry;
import io.podmuster.settings.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/** Decides again from the API server's own word, before a step that cannot be taken back. */
final class LiveCheck {
  /** The pods of a namespace that name a group without Podmuster's doing. */
  private record Outsiders(long listedAt, Map<GroupKey, List<Field>> byGroup) {}

  private final Cluster cluster;
  private final Registry registry;
  private final LongSupplier nanoTime;
  private final Map<String, Outsiders> byNamespace = new ConcurrentHashMap<>();

  LiveCheck(Cluster cluster, Registry registry, LongSupplier nanoTime) {
    this.registry = registry;
    this.cluster = cluster;
    this.nanoTime = nanoTime;
  }

  /**
   * @param since no selector finds the pods that name a group in a field or annotation, so the
   *     groups of a namespace share one listing, if it was taken after this time
   */
  List<Action> decide(GroupKey key, Settings settings, long since) {
    // The group is read before its pods, so a pod that was released into it is seen as released.
    LiveView live = new LiveView(cluster);
    if (live.get(key.kind(), key.namespace(), key.name()) instanceof Lookup.Unknown unknown) {
      throw new IllegalStateException("cannot read " + key + ": " + unknown.why());
    }
    Roster roster = new Roster(key, registry);
    outsiders(key.namespace(), since).getOrDefault(key, List.of()).forEach(roster::addOutsider);
    cluster.forEachTrimmed(
        pods(key.namespace(), Keys.GROUP + "=" + GroupNames.labelFor(key.name())),
        pod -> roster.update(Meta.name(pod), Packed.pack(pod)));
    return Decider.decide(new GroupSnapshot(roster, new Context(registry, settings, live)));
  }

  void forget() {
    byNamespace.clear();
  }

  private Map<GroupKey, List<Field>> outsiders(String namespace, long since) {
    Outsiders known = byNamespace.get(namespace);
    if (known == null || known.listedAt() - since < 0) {
      known = new Outsiders(nanoTime.getAsLong(), listOutsiders(namespace));
      byNamespace.put(namespace, known);
    }
    return known.byGroup();
  }

  private Map<GroupKey, List<Field>> listOutsiders(String namespace) {
    Map<GroupKey, List<Field>> byGroup = new HashMap<>();
    cluster.forEachTrimmed(
        pods(namespace, "!" + Keys.GROUP),
        pod -> {
          for (GangScheduler provider : registry.schedulers().namedBy(pod)) {
            GroupKey key = new GroupKey(provider, namespace, provider.groupNameOn(pod).text());
            byGroup.computeIfAbsent(key, unused -> new ArrayList<>()).add(Packed.pack(pod));
          }
        });
    return byGroup;
  }

  private static Selection pods(String namespace, String labels) {
    return Selection.of(Kinds.POD).in(namespace).withLabels(labels);
  }
}
