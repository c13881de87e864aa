package io.podmuster.controller;

import io.podmuster.cluster.Caches;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Events;
import io.podmuster.cluster.Informer;
import io.podmuster.cluster.WorkQueue;
import io.podmuster.gang.GroupLink;
import io.podmuster.gate.GroupKey;
import io.podmuster.gate.OwnerChanges;
import io.podmuster.gate.StoredFormat;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.settings.Provider;
import io.podmuster.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One term of leadership. An event only marks its group as due, so its cost does not depend on the
 * size of the group, and a burst of events ends in a few decisions.
 */
final class GateLoop implements AutoCloseable {
  private static final int WORKERS = 8;
  private static final Duration SWEEP = Duration.ofSeconds(60);

  private final Caches caches;
  private final Informer pods;
  private final GateMetrics metrics;
  private final Map<GroupKey, GroupState> groups = new ConcurrentHashMap<>();
  private final Dependants dependants = new Dependants();
  private final List<Informer.Subscription> subscriptions = new ArrayList<>();
  private final WorkQueue<GroupKey> queue = new WorkQueue<>("gate", WORKERS, this::reconcile);
  private final Releases releases;
  private final LiveCheck liveCheck;
  private final Reconciler reconciler;
  private final Cluster cluster;

  GateLoop(
      Cluster cluster,
      Caches caches,
      Events events,
      Supplier<Settings> settings,
      GateMetrics metrics) {
    this.cluster = cluster;
    this.caches = caches;
    this.pods = caches.of(Caches.GROUP_PODS);
    this.metrics = metrics;
    this.releases = new Releases(cluster, events, metrics);
    this.liveCheck = new LiveCheck(cluster);
    this.reconciler =
        new Reconciler(new GroupWrites(cluster, metrics), releases, liveCheck, events, settings);
  }

  void start() {
    metrics.observe(groups.values(), queue::depth);
    subscribe(pods, this::podChanged);
    for (Provider provider : Provider.values()) {
      subscribe(
          caches.of(GroupLink.podGroupKind(provider)),
          (before, after) -> groupChanged(provider, after.or(before)));
    }
    for (Kind kind : GateController.OWNER_KINDS) {
      subscribe(caches.of(kind), (before, after) -> ownerChanged(kind, before, after));
    }
    queue.every(SWEEP, this::sweep);
  }

  private void subscribe(Informer informer, BiConsumer<Field, Field> changed) {
    subscriptions.add(
        informer.subscribe(
            new Informer.Listener() {
              @Override
              public void changed(Field before, Field after) {
                changed.accept(before, after);
              }

              @Override
              public void stateChanged() {
                groups.keySet().forEach(queue::add);
              }
            }));
  }

  private void podChanged(Field before, Field after) {
    String name = Meta.name(after.or(before));
    Stream.concat(GroupKey.concerning(before).stream(), GroupKey.concerning(after).stream())
        .distinct()
        .forEach(key -> touch(key, state -> state.podChanged(name)));
    ownerChanged(Kinds.POD, before, after);
  }

  private void groupChanged(Provider provider, Field group) {
    GroupKey key = new GroupKey(provider, Meta.namespace(group), Meta.name(group));
    if (groups.containsKey(key) || StoredFormat.isPodmusters(group)) {
      touch(key, GroupState::groupChanged);
    }
  }

  private void ownerChanged(Kind kind, Field before, Field after) {
    Field owner = after.or(before);
    Set<GroupKey> keys =
        dependants.of(new Dependants.Owner(kind, Meta.namespace(owner), Meta.name(owner)));
    if (!keys.isEmpty() && OwnerChanges.matter(before, after)) {
      keys.forEach(queue::add);
    }
  }

  /** Atomic with {@link #retire}, so that no change is noted on a state that is being dropped. */
  private void touch(GroupKey key, Consumer<GroupState> change) {
    groups.compute(
        key,
        (unused, known) -> {
          GroupState state = known == null ? new GroupState(key) : known;
          change.accept(state);
          return state;
        });
    queue.add(key);
  }

  /** Looks at everything again, so that a lost event costs at most one period. */
  private void sweep() {
    liveCheck.forget();
    groups.keySet().forEach(key -> touch(key, GroupState::doubtEveryPod));
    pods.all().forEach(pod -> podChanged(pod, pod));
    for (Provider provider : Provider.values()) {
      caches
          .of(GroupLink.podGroupKind(provider))
          .all()
          .forEach(each -> groupChanged(provider, each));
    }
  }

  private void reconcile(GroupKey key) {
    GroupState state = groups.get(key);
    if (state == null || !pods.isSynced()) {
      return;
    }
    state.catchUp(name -> pods.get(key.namespace(), name).found().orElse(Field.ABSENT));
    Informer podGroups = caches.of(key.kind());
    // While the watch is broken, the cache may show a group that has gone.
    if (podGroups.isSynced() && !podGroups.isWatching()) {
      queue.addAfter(key, Duration.ofMillis(200));
      return;
    }
    GateView view = new GateView(cluster, caches, owner -> dependants.add(owner, key));
    Optional<Duration> again;
    try {
      again = reconciler.reconcile(state, view);
    } finally {
      state.replaceOwners(view.owners()).forEach(owner -> dependants.remove(owner, key));
    }
    if (again.isPresent()) {
      queue.addAfter(key, again.get());
    } else if (podGroups.state() != Informer.State.STARTING) {
      retire(key);
    }
  }

  private void retire(GroupKey key) {
    groups.computeIfPresent(key, (unused, state) -> state.isIdle() ? null : state);
  }

  @Override
  public void close() {
    subscriptions.forEach(Informer.Subscription::close);
    queue.close();
    releases.close();
    metrics.observe(List.of(), () -> 0);
  }
}
