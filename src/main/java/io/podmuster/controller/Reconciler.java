package io.podmuster.controller;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Events;
import io.podmuster.gate.Action;
import io.podmuster.gate.Decider;
import io.podmuster.gate.GroupKey;
import io.podmuster.gate.Reason;
import io.podmuster.gate.Snapshot;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes one decision about a group and carries it out. */
final class Reconciler {
  /** A wait shorter than this is a cache catching up, and not worth an Event. */
  private static final Duration NOTICE_AFTER = Duration.ofSeconds(2);

  private static final Duration ECHO = Duration.ofSeconds(2);

  private final GroupWrites writes;
  private final Releases releases;
  private final LiveCheck liveCheck;
  private final Events events;
  private final Supplier<Settings> settings;

  Reconciler(
      GroupWrites writes,
      Releases releases,
      LiveCheck liveCheck,
      Events events,
      Supplier<Settings> settings) {
    this.writes = writes;
    this.releases = releases;
    this.liveCheck = liveCheck;
    this.events = events;
    this.settings = settings;
  }

  /**
   * Returns when the group is due again even if nothing changes.
   *
   * @throws ApiException if a step failed and the group must be retried
   */
  Optional<Duration> reconcile(GroupState state, ClusterView caches) {
    GroupKey key = state.roster().key();
    long now = System.nanoTime();
    Field cached = caches.get(key.kind(), key.namespace(), key.name()).found().orElse(Field.ABSENT);
    if (state.hasDeleted(cached) || (cached.isAbsent() && state.awaitsEcho(now, ECHO))) {
      return Optional.of(ECHO);
    }
    List<Action> actions = Decider.decide(new Snapshot(state.roster(), caches, settings.get()));
    if (actions.stream().noneMatch(Action::isDestructive)) {
      state.stopWaiting();
      return perform(state, actions, now);
    }
    long since = state.waitingSince(now);
    Duration waited = Duration.ofNanos(now - since);
    if (patience(actions).compareTo(waited) <= 0) {
      actions = liveCheck.decide(key, settings.get(), patience(actions).isZero() ? now : since);
    }
    Duration left = patience(actions).minus(waited);
    if (left.isNegative() || left.isZero()) {
      state.stopWaiting();
      return perform(state, actions, now);
    }
    List<Action> harmless = actions.stream().filter(each -> !each.isDestructive()).toList();
    return perform(state, harmless, now).or(() -> Optional.of(left));
  }

  private static Duration patience(List<Action> actions) {
    return actions.stream().map(Action::patience).max(Duration::compareTo).orElse(Duration.ZERO);
  }

  private Optional<Duration> perform(GroupState state, List<Action> actions, long now) {
    List<Action.Notice> notices = only(Action.Notice.class, actions);
    List<Action.Release> batch = only(Action.Release.class, actions);
    List<ApiException> refusals = new ArrayList<>();
    boolean progress = false;
    for (Action action : actions) {
      if (action instanceof Action.Release) {
        progress |= !batch.isEmpty() && releases.perform(batch, state.roster());
        batch = List.of();
      } else if (!(action instanceof Action.Notice)) {
        write(state, action, notices, now).ifPresent(refusals::add);
      }
    }
    List<Reason> reasons = new ArrayList<>(notices.stream().map(Action.Notice::reason).toList());
    if (!refusals.isEmpty()) {
      reasons.add(Reason.WRITE_REFUSED);
    }
    Map<Reason, Long> since = state.notice(reasons, now);
    Optional<Duration> due = announce(notices, since, now);
    if (progress) {
      return Optional.of(Duration.ZERO);
    }
    if (!refusals.isEmpty()) {
      throw refusals.get(0);
    }
    // The state must outlive a deletion until the cache shows it.
    return only(Action.Delete.class, actions).isEmpty() ? due : Optional.of(ECHO);
  }

  /** A refused change to a group that exists must not strand its pods, so the rest goes on. */
  private Optional<ApiException> write(
      GroupState state, Action action, List<Action.Notice> notices, long now) {
    GroupKey key = state.roster().key();
    try {
      if (action instanceof Action.Create create && create.kind().equals(key.kind())) {
        state.creating(now);
      }
      writes.perform(key, action);
      if (action instanceof Action.Delete delete) {
        state.deleted(delete.group());
      }
      return Optional.empty();
    } catch (ApiException e) {
      state.groupChanged();
      if (e.isConflict() || e.code() == 0) {
        throw e;
      }
      String message =
          "Could not %s, and will try again: %s"
              .formatted(GroupWrites.describe(key, action), e.getMessage());
      Stream<Field> about =
          action instanceof Action.Patch patch
              ? Stream.of(patch.object())
              : notices.stream().flatMap(notice -> notice.about().stream());
      about.forEach(object -> record(object, Reason.WRITE_REFUSED, message));
      return Optional.of(e);
    }
  }

  private Optional<Duration> announce(
      List<Action.Notice> notices, Map<Reason, Long> since, long now) {
    Optional<Duration> due = Optional.empty();
    for (Action.Notice notice : notices) {
      if (now - since.getOrDefault(notice.reason(), now) >= NOTICE_AFTER.toNanos()) {
        notice.about().forEach(object -> record(object, notice.reason(), notice.message()));
      } else {
        due = Optional.of(NOTICE_AFTER);
      }
    }
    return due;
  }

  private void record(Field object, Reason reason, String message) {
    Events.Type type = reason.isWarning() ? Events.Type.WARNING : Events.Type.NORMAL;
    events.record(object, type, reason.toString(), message);
  }

  private static <T> List<T> only(Class<T> type, List<Action> actions) {
    return actions.stream().filter(type::isInstance).map(type::cast).toList();
  }
}
