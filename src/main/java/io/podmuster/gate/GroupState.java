package io.podmuster.gate;

import io.podmuster.gate.plan.GroupKey;
import io.podmuster.gate.plan.Reason;
import io.podmuster.gate.plan.Roster;
import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.model.Registry;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the leader remembers of one group. All of it only saves work, and a new leader starts
 * without it. Watch threads note changes; the rest belongs to the worker that holds the group.
 */
final class GroupState {
  private final Roster roster;
  private final LongSupplier nanoTime;

  // Guarded by this. There may be 150,000 groups, so what is empty takes no memory.
  private Set<String> changedPods = Set.of();
  private boolean due;
  private boolean hasNewPods;
  private boolean ownersInDoubt;
  private boolean podsInDoubt;

  private @Nullable Lifts lifts;
  private Map<String, WriteHistory> histories = Map.of();
  private long decidedAt;
  private volatile boolean awaitingEcho;
  private volatile Map<Reason, Long> noticedAt = Map.of();
  private Set<Dependants.Owner> owners = Set.of();
  private OptionalLong waitingSince = OptionalLong.empty();
  private long createdAt;
  private String deletedUid = "";

  GroupState(GroupKey key, Registry registry, LongSupplier nanoTime) {
    this.roster = new Roster(key, registry);
    this.nanoTime = nanoTime;
    this.decidedAt = now();
  }

  /** The loop's clock, in nanoseconds. */
  long now() {
    return nanoTime.getAsLong();
  }

  Roster roster() {
    return roster;
  }

  synchronized void podChanged(String name) {
    changedPods = changedPods.isEmpty() ? new HashSet<>(2) : changedPods;
    changedPods.add(name);
  }

  synchronized void podArrived() {
    hasNewPods = true;
  }

  /** Whether a pod has arrived since the changes were last taken. */
  synchronized boolean hasNewPods() {
    return hasNewPods;
  }

  /** Each is to be read as it is now, so the order and number of its events do not matter. */
  synchronized Collection<String> takeChangedPods() {
    Set<String> names = changedPods;
    changedPods = Set.of();
    hasNewPods = false;
    if (podsInDoubt) {
      podsInDoubt = false;
      names = new HashSet<>(names);
      names.addAll(roster.names());
    }
    return names;
  }

  /** For a roster that the cache has not kept up to date. */
  synchronized void doubtPods() {
    podsInDoubt = true;
    due = true;
  }

  /** Notes that the next turn must end in a decision. */
  synchronized void markDue() {
    due = true;
  }

  synchronized boolean takeDue() {
    boolean was = due;
    due = false;
    return was;
  }

  synchronized void doubtOwners() {
    ownersInDoubt = true;
  }

  synchronized boolean takeOwnersInDoubt() {
    boolean was = ownersInDoubt;
    ownersInDoubt = false;
    return was;
  }

  void groupChanged() {
    awaitingEcho = false;
  }

  synchronized boolean isIdle() {
    return roster.isEmpty() && changedPods.isEmpty() && owners.isEmpty() && !due;
  }

  /** Whether the last decision had something to tell, which may have to be told again. */
  boolean hasNotices() {
    return !noticedAt.isEmpty();
  }

  void decided() {
    decidedAt = now();
  }

  Duration sinceDecision() {
    return Duration.ofNanos(now() - decidedAt);
  }

  boolean hasLifts() {
    return lifts != null;
  }

  boolean hasLiftsUnderWay() {
    return lifts != null && lifts.anyUnderWay();
  }

  Lifts lifts() {
    if (lifts == null) {
      lifts = new Lifts(nanoTime);
    }
    return lifts;
  }

  /** Empty if no release waits for its proof. Once all are settled, their backoff is forgotten. */
  Optional<Duration> untilProofIsDue() {
    Optional<Duration> left = lifts == null ? Optional.empty() : lifts.untilOverdue();
    if (left.isEmpty() && !roster.hasRefusedPods() && !hasLiftsUnderWay()) {
      lifts = null;
    }
    return left;
  }

  WriteHistory historyOf(String write) {
    histories = histories.isEmpty() ? new HashMap<>(2) : histories;
    return histories.computeIfAbsent(write, unused -> new WriteHistory(new Pause(nanoTime)));
  }

  void retainHistories(Set<String> writes) {
    if (!histories.isEmpty() && histories.keySet().retainAll(writes) && histories.isEmpty()) {
      histories = Map.of();
    }
  }

  boolean hasRefusedWrites() {
    return histories.values().stream().anyMatch(WriteHistory::isRefused);
  }

  /** For a decision that may have taken other owners on trust. */
  void addOwners(Set<Dependants.Owner> read) {
    if (!owners.containsAll(read)) {
      Set<Dependants.Owner> all = new HashSet<>(owners);
      all.addAll(read);
      owners = Set.copyOf(all);
    }
  }

  /** Returns the owners that the group no longer depends on. */
  List<Dependants.Owner> replaceOwners(Set<Dependants.Owner> now) {
    List<Dependants.Owner> dropped = owners.stream().filter(each -> !now.contains(each)).toList();
    // The equal set that is here already shares its names with the index of dependants.
    owners = owners.equals(now) ? owners : now;
    return dropped;
  }

  /** Called before the request, since the watch may report the group before the answer comes. */
  void creating(long now) {
    createdAt = now;
    awaitingEcho = true;
  }

  boolean awaitsEcho(long now, Duration patience) {
    return awaitingEcho && now - createdAt < patience.toNanos();
  }

  void deleted(Field group) {
    deletedUid = Meta.uid(group);
  }

  /** Whether the cache still shows as alive a group that this leader has deleted. */
  boolean hasDeleted(Field group) {
    return group.isPresent() && deletedUid.equals(Meta.uid(group)) && !Meta.isTerminating(group);
  }

  /** Since when decisions have called for a destructive step without a break. */
  long waitingSince(long now) {
    waitingSince = OptionalLong.of(waitingSince.orElse(now));
    return waitingSince.getAsLong();
  }

  void stopWaiting() {
    waitingSince = OptionalLong.empty();
  }

  /** Keeps just these reasons, and returns since when each has held without a break. */
  Map<Reason, Long> notice(List<Reason> reasons, long now) {
    Map<Reason, Long> next = new EnumMap<>(Reason.class);
    reasons.forEach(reason -> next.put(reason, noticedAt.getOrDefault(reason, now)));
    noticedAt = next.isEmpty() ? Map.of() : next;
    return next;
  }

  boolean has(Reason reason) {
    return noticedAt.containsKey(reason);
  }
}
