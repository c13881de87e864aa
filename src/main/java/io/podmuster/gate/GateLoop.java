package io.podmuster.gate;

import io.podmuster.cluster.Caches;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Events;
import io.podmuster.cluster.Informer;
import io.podmuster.cluster.WorkQueue;
import io.podmuster.gate.plan.GroupKey;
import io.podmuster.gate.plan.OwnerChanges;
import io.podmuster.gate.plan.PodChanges;
import io.podmuster.gate.plan.Roster;
import io.podmuster.gate.plan.StoredFormat;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Registry;
import io.podmuster.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One term of leadership. An event only marks its group as due, so its cost does not depend on the
 * size of the group, and a burst of events ends in a few decisions.
 */
final class GateLoop implements AutoCloseable {
  /** A worker waits for its writes, so there are enough for many namespaces in which they hang. */
  private static final int WORKERS = 128;

  private static final int WORKERS_PER_NAMESPACE = 8;
  private static final Duration SWEEP = Duration.ofSeconds(60);

  /** A group with nothing to tell is decided again in one of so many sweeps. */
  private static final int SWEEPS_PER_ROUND = 30;

  /**
   * A group without held pods rests a millisecond for each sibling set, if it has more than these.
   */
  private static final int MANY_SIBLING_SETS = 64;

  private static final Duration LONGEST_REST = Duration.ofSeconds(2);
  private static final Duration UNKNOWN_PODS = Duration.ofSeconds(10);

  private final Caches caches;
  private final Registry registry;
  private final Informer pods;
  private final GateMetrics metrics;
  private final Map<GroupKey, GroupState> groups = new ConcurrentHashMap<>();
  private final Dependants dependants = new Dependants();
  private final List<Informer.Subscription> subscriptions = new ArrayList<>();
  private final WorkQueue<GroupKey> queue =
      new WorkQueue<>("gate", WORKERS, WORKERS_PER_NAMESPACE, GroupKey::namespace, this::reconcile);
  private final WorkQueue<String> uncachedNamespaces =
      new WorkQueue<>("gate-scan", 1, this::findWaitingGroups);
  private final Desks desks = new Desks(2 * WORKERS_PER_NAMESPACE);
  private final PodCalls podCalls;
  private final ReleaseProofs proofs;
  private final LiveCheck liveCheck;
  private final UncachedPods uncached;
  private final Reconciler reconciler;
  private final Cluster cluster;
  private final Supplier<Settings> settings;
  private final LongSupplier nanoTime;
  private volatile Settings sweptWith;
  private final AtomicInteger sweeps = new AtomicInteger();

  GateLoop(
      Cluster cluster,
      Caches caches,
      Events events,
      Supplier<Settings> settings,
      GateMetrics metrics,
      LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    this.cluster = cluster;
    this.caches = caches;
    this.registry = caches.registry();
    this.settings = settings;
    this.sweptWith = settings.get();
    this.pods = caches.of(Caches.GROUP_PODS);
    this.metrics = metrics;
    this.podCalls = new PodCalls(cluster);
    FailedReleases failures = new FailedReleases(events, metrics);
    this.proofs = new ReleaseProofs(podCalls, failures, metrics);
    this.liveCheck = new LiveCheck(cluster, registry, nanoTime);
    this.uncached = new UncachedPods(cluster, registry, nanoTime);
    this.reconciler =
        new Reconciler(
            new GroupWrites(cluster, events, metrics),
            new Releases(podCalls, failures),
            proofs,
            liveCheck,
            events,
            settings,
            desks);
  }

  void start() {
    metrics.observe(groups.values(), queue::depth);
    subscribe(pods, this::podChanged, this::wakeAll);
    for (GangScheduler provider : registry.schedulers().providers()) {
      Informer podGroups = caches.of(provider.podGroupKind().orElseThrow());
      subscribe(
          podGroups,
          (before, after) -> groupChanged(provider, after.or(before)),
          () -> {
            wakeAll();
            // A group without pods is forgotten while its kind cannot be read.
            podGroups.all().forEach(group -> groupChanged(provider, group));
          });
    }
    for (Kind kind : DecisionInputs.of(registry).kinds()) {
      subscribe(
          caches.of(kind), (before, after) -> ownerChanged(kind, before, after), this::wakeAll);
    }
    queue.every(SWEEP, this::sweep);
  }

  private void subscribe(
      Informer informer, BiConsumer<Field, Field> changed, Runnable stateChanged) {
    subscriptions.add(
        informer.subscribe(
            new Informer.Listener() {
              @Override
              public void changed(Field before, Field after) {
                changed.accept(before, after);
              }

              @Override
              public void stateChanged() {
                stateChanged.run();
              }

              @Override
              public void dropped(String namespace) {
                if (informer.equals(pods)) {
                  podsDropped(namespace);
                }
              }
            }));
  }

  private void podChanged(Field before, Field after) {
    if (pods.hasDropped(Meta.namespace(after.or(before)))) {
      // A list reports every pod, and is followed by a search for those that wait.
      if (pods.isWatching() && UncachedPods.callsForDecision(after)) {
        GroupKey.namedBy(after.or(before), registry).ifPresent(this::wakeUncached);
      }
      return;
    }
    String name = Meta.name(after.or(before));
    boolean matters = PodChanges.matter(before, after);
    Stream.concat(
            GroupKey.concerning(before, registry).stream(),
            GroupKey.concerning(after, registry).stream())
        .distinct()
        .forEach(
            key ->
                touch(
                    key,
                    state -> {
                      state.podChanged(name);
                      if (before.isAbsent()) {
                        state.podArrived();
                      }
                      if (matters) {
                        state.markDue();
                      }
                    }));
    ownerChanged(Kinds.POD, before, after);
  }

  private void groupChanged(GangScheduler provider, Field group) {
    GroupKey key = new GroupKey(provider, Meta.namespace(group), Meta.name(group));
    if (pods.hasDropped(key.namespace())) {
      Optional.ofNullable(groups.get(key)).ifPresent(GroupState::groupChanged);
      // Podmuster's own groups follow their pods, but pods may be waiting for anyone else's.
      if (groups.containsKey(key) || !StoredFormat.isPodmusters(group)) {
        wakeUncached(key);
      }
    } else if (groups.containsKey(key) || StoredFormat.isPodmusters(group)) {
      touch(
          key,
          state -> {
            state.groupChanged();
            state.markDue();
          });
    }
  }

  private void ownerChanged(Kind kind, Field before, Field after) {
    Field owner = after.or(before);
    Set<GroupKey> keys =
        dependants.of(new Dependants.Owner(kind, Meta.namespace(owner), Meta.name(owner)));
    if (!keys.isEmpty() && OwnerChanges.matter(before, after, registry)) {
      boolean disowns = OwnerChanges.disown(before, after);
      keys.forEach(key -> wake(key, disowns));
    }
  }

  private void podsDropped(String namespace) {
    groups.keySet().stream()
        .filter(key -> key.namespace().equals(namespace))
        .forEach(key -> touch(key, GroupState::doubtPods));
    uncachedNamespaces.add(namespace);
  }

  private void findWaitingGroups(String namespace) {
    if (pods.isSynced() && pods.hasDropped(namespace)) {
      uncached.waitingGroups(namespace).forEach(this::wakeUncached);
    }
  }

  private void wakeUncached(GroupKey key) {
    uncached.changed(key);
    queue.add(key);
  }

  private void wakeAll() {
    pods.droppedNamespaces().forEach(uncachedNamespaces::add);
    groups.keySet().forEach(key -> wake(key, true));
  }

  private void wake(GroupKey key, boolean doubtOwners) {
    touch(
        key,
        state -> {
          if (doubtOwners) {
            state.doubtOwners();
          }
          state.markDue();
        });
  }

  /** Atomic with {@link #retire}, so that no change is noted on a state that is being dropped. */
  private void touch(GroupKey key, Consumer<GroupState> change) {
    GroupState touched =
        groups.compute(
            key,
            (unused, known) -> {
              GroupState state = known == null ? new GroupState(key, registry, nanoTime) : known;
              change.accept(state);
              return state;
            });
    queue.add(touched.roster().key());
  }

  /**
   * Repeats the Events that still hold and applies new settings. The other groups take turns, for
   * the sake of what no watch reports, such as an LWS leader that is in no gang.
   */
  private void sweep() {
    liveCheck.forget();
    pods.droppedNamespaces().forEach(uncachedNamespaces::add);
    Settings now = settings.get();
    boolean newSettings = !now.equals(sweptWith);
    sweptWith = now;
    int turn = sweeps.getAndIncrement() % SWEEPS_PER_ROUND;
    groups.forEach(
        (key, state) -> {
          boolean itsTurn = Math.floorMod(key.hashCode(), SWEEPS_PER_ROUND) == turn;
          if (itsTurn || newSettings || state.hasNotices()) {
            wake(key, itsTurn);
          }
        });
  }

  private void reconcile(GroupKey key) {
    if (pods.isSynced() && pods.hasDropped(key.namespace())) {
      reconcileUncached(key);
      return;
    }
    uncached.cached(key);
    GroupState state = groups.get(key);
    if (state == null || !pods.isSynced()) {
      return;
    }
    // Taken first: a change that comes during the turn is then left for the next one.
    boolean due = state.takeDue();
    Optional<Duration> again = Optional.of(Duration.ZERO);
    try {
      if (!desks.use(() -> catchUp(state))) {
        again = Optional.of(UNKNOWN_PODS);
      } else {
        again = due ? reasonToWait(state).or(() -> decide(state)) : Optional.empty();
      }
    } finally {
      if (again.isPresent()) {
        state.markDue();
      }
    }
    if (again.isPresent()) {
      queue.addAfter(key, again.get());
    } else if (due && caches.of(key.kind()).state() != Informer.State.STARTING) {
      retire(key);
    }
  }

  /** Returns false if the cache cannot tell of some pod, without which no decision is safe. */
  private boolean catchUp(GroupState state) {
    Roster roster = state.roster();
    boolean known = true;
    for (String name : state.takeChangedPods()) {
      Lookup lookup = pods.get(roster.key().namespace(), name);
      // A pod that alone is too large to read counts as gone, and holds up no other.
      if (lookup instanceof Lookup.Unknown && !pods.hasSkipped(roster.key().namespace(), name)) {
        state.podChanged(name);
        known = false;
      } else {
        see(state, name, lookup.found().orElse(Field.ABSENT));
      }
    }
    return known;
  }

  private void see(GroupState state, String name, Field pod) {
    state.roster().update(name, pod);
    proofs.seen(state, name, pod);
  }

  /** There is no room for the group either, so it is kept only while it has a step to take. */
  private void reconcileUncached(GroupKey key) {
    GroupState state =
        groups.computeIfAbsent(key, unused -> new GroupState(key, registry, nanoTime));
    state.doubtPods();
    uncached.refresh(state.roster(), (name, pod) -> see(state, name, pod));
    Optional<Duration> again =
        uncached.isListed(key) && !state.roster().isEmpty()
            ? reasonToWait(state).or(() -> decide(state))
            : Optional.empty();
    List<Duration> due =
        Stream.concat(again.stream(), uncached.untilNextList(key).stream()).toList();
    due.forEach(delay -> queue.addAfter(key, delay));
    if (due.isEmpty()) {
      uncached.forget(key);
      state.replaceOwners(Set.of()).forEach(owner -> dependants.remove(owner, key));
      groups.computeIfPresent(
          key, (unused, kept) -> pods.hasDropped(key.namespace()) ? null : kept);
      // The cache may have taken the namespace back just now.
      Optional.ofNullable(groups.get(key)).ifPresent(kept -> wake(key, true));
    }
  }

  private Optional<Duration> reasonToWait(GroupState state) {
    Roster roster = state.roster();
    Informer podGroups = caches.of(roster.key().kind());
    // While the watch is broken, the cache may show a group that has gone.
    if (podGroups.isSynced() && !podGroups.isWatching()) {
      return Optional.of(Duration.ofMillis(200));
    }
    if (roster.hasHeldPods() || roster.siblingSetCount() <= MANY_SIBLING_SETS) {
      return Optional.empty();
    }
    Duration rest = Duration.ofMillis(Math.min(roster.siblingSetCount(), LONGEST_REST.toMillis()));
    return Optional.of(rest.minus(state.sinceDecision())).filter(left -> left.toMillis() > 0);
  }

  private Optional<Duration> decide(GroupState state) {
    Roster roster = state.roster();
    GroupKey key = roster.key();
    boolean anew = state.takeOwnersInDoubt() || !roster.remembersOwners();
    if (anew) {
      roster.doubtOwners();
    }
    GateView view = new GateView(cluster, caches, owner -> dependants.add(owner, key));
    try {
      return reconciler.reconcile(state, view);
    } finally {
      state.decided();
      if (anew) {
        state.replaceOwners(view.owners()).forEach(owner -> dependants.remove(owner, key));
      } else {
        state.addOwners(view.owners());
      }
    }
  }

  private void retire(GroupKey key) {
    groups.computeIfPresent(key, (unused, state) -> state.isIdle() ? null : state);
  }

  @Override
  public void close() {
    subscriptions.forEach(Informer.Subscription::close);
    uncachedNamespaces.close();
    queue.close();
    podCalls.close();
    metrics.observe(List.of(), () -> 0);
  }
}
