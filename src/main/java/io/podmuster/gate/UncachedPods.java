package io.podmuster.gate;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Caches;
import io.podmuster.cluster.Cluster;
import io.podmuster.gate.plan.GroupKey;
import io.podmuster.gate.plan.Roster;
import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.GroupNames;
import io.podmuster.model.Registry;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.jboss.logging.Logger;

/**
 * Reads pods from the API server, for a namespace that the cache has no room for. Its gangs are
 * then released more slowly, and nothing is remembered of them in between.
 */
final class UncachedPods {
  private static final Logger LOG = Logger.getLogger(UncachedPods.class);

  /** Some 15,000 pods. A larger group would fill the heap that dropping its namespace freed. */
  private static final long MOST_BYTES = 8 << 20;

  private static final Duration SHORTEST_REST = Duration.ofMillis(200);

  private final Cluster cluster;
  private final Registry registry;
  private final LongSupplier nanoTime;

  /** Each list makes the API server go through all pods of the namespace. */
  private final Desks lists = new Desks(2);

  /** The groups whose pods have changed since they were last listed. */
  private final Set<GroupKey> outdated = ConcurrentHashMap.newKeySet();

  /** When each group that is being worked on may be listed again. */
  private final Map<GroupKey, Long> restsUntil = new ConcurrentHashMap<>();

  UncachedPods(Cluster cluster, Registry registry, LongSupplier nanoTime) {
    this.registry = registry;
    this.cluster = cluster;
    this.nanoTime = nanoTime;
  }

  /** Whether a change to this pod is worth a list: it needs its release, or frees a reservation. */
  static boolean callsForDecision(Field after) {
    return after.isAbsent() || Pods.hasGate(after, Keys.POD_GROUP_GATE) || Pods.isFinished(after);
  }

  /** The groups that have pods behind the gate. */
  Set<GroupKey> waitingGroups(String namespace) {
    Set<GroupKey> keys = new HashSet<>();
    cluster.forEachTrimmed(
        Caches.GROUP_PODS.in(namespace).withFields("spec.nodeName="),
        pod -> {
          if (Pods.hasGate(pod, Keys.POD_GROUP_GATE)) {
            GroupKey.namedBy(pod, registry).ifPresent(keys::add);
          }
        });
    return keys;
  }

  void changed(GroupKey key) {
    outdated.add(key);
  }

  /** Whether the group's roster comes from a list. */
  boolean isListed(GroupKey key) {
    return restsUntil.containsKey(key);
  }

  /** Empty if no list is due. A large group spends at most a fifth of its time on them. */
  Optional<Duration> untilNextList(GroupKey key) {
    long now = nanoTime.getAsLong();
    return outdated.contains(key)
        ? Optional.of(Duration.ofNanos(Math.max(0, restsUntil.getOrDefault(key, now) - now)))
        : Optional.empty();
  }

  /** Reports each pod that the roster has or should have, if a list is due. */
  void refresh(Roster roster, BiConsumer<String, Field> each) {
    GroupKey key = roster.key();
    if (untilNextList(key).filter(Duration::isZero).isEmpty()) {
      return;
    }
    outdated.remove(key);
    try {
      Map<String, Field> pods = lists.use(() -> list(key));
      roster.names().forEach(name -> pods.putIfAbsent(name, Field.ABSENT));
      pods.forEach(each);
    } catch (ApiException e) {
      outdated.add(key);
      throw e;
    }
  }

  /** The group is no longer worked on. */
  void forget(GroupKey key) {
    restsUntil.remove(key);
  }

  /** The cache has the group's pods again. */
  void cached(GroupKey key) {
    outdated.remove(key);
    restsUntil.remove(key);
  }

  private Map<String, Field> list(GroupKey key) {
    Map<String, Field> pods = new HashMap<>();
    AtomicLong bytes = new AtomicLong();
    long start = nanoTime.getAsLong();
    cluster.forEachTrimmed(
        Caches.GROUP_PODS
            .in(key.namespace())
            .withLabels(Keys.GROUP + "=" + GroupNames.labelFor(key.name())),
        pod -> {
          if (bytes.get() <= MOST_BYTES) {
            Field packed = Packed.pack(pod);
            bytes.addAndGet(Packed.storedBytes(packed));
            pods.put(Meta.name(pod), packed);
          }
        });
    long end = nanoTime.getAsLong();
    restsUntil.put(key, end + Math.max(4 * (end - start), SHORTEST_REST.toNanos()));
    if (bytes.get() > MOST_BYTES) {
      LOG.warnf("There is no room for the pods of %s. Raise the memory limit.", key);
      pods.clear();
    }
    return pods;
  }
}
