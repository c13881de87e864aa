package io.podmuster.controller;

import io.podmuster.gate.GroupKey;
import io.podmuster.gate.Reason;
import io.podmuster.gate.Roster;
import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * What the leader remembers of one group. All of it only saves work, and a new leader starts
 * without it. Watch threads note changes; the rest belongs to the worker that holds the group.
 */
final class GroupState {
  private final Roster roster;
  private final Set<String> changedPods = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean doubtEveryPod = new AtomicBoolean();
  private volatile boolean awaitingEcho;
  private volatile Map<Reason, Long> noticedAt = Map.of();
  private Set<Dependants.Owner> owners = Set.of();
  private OptionalLong waitingSince = OptionalLong.empty();
  private long createdAt;
  private String deletedUid = "";

  GroupState(GroupKey key) {
    this.roster = new Roster(key);
  }

  Roster roster() {
    return roster;
  }

  void podChanged(String name) {
    changedPods.add(name);
  }

  void doubtEveryPod() {
    doubtEveryPod.set(true);
  }

  void groupChanged() {
    awaitingEcho = false;
  }

  /** Reads each changed pod as it is now, so the order and number of its events do not matter. */
  void catchUp(Function<String, Field> podNamed) {
    if (doubtEveryPod.getAndSet(false)) {
      changedPods.addAll(roster.names());
    }
    for (String name : List.copyOf(changedPods)) {
      changedPods.remove(name);
      roster.update(name, podNamed.apply(name));
    }
  }

  boolean isIdle() {
    return roster.isEmpty() && changedPods.isEmpty() && owners.isEmpty();
  }

  /** Returns the owners that the group no longer depends on. */
  List<Dependants.Owner> replaceOwners(Set<Dependants.Owner> now) {
    List<Dependants.Owner> dropped = owners.stream().filter(each -> !now.contains(each)).toList();
    owners = now;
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
