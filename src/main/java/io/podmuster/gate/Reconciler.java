package io.podmuster.gate;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Events;
import io.podmuster.gate.plan.Action;
import io.podmuster.gate.plan.Decider;
import io.podmuster.gate.plan.GroupKey;
import io.podmuster.gate.plan.GroupSnapshot;
import io.podmuster.gate.plan.Reason;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes one decision about a group and carries it out. */
final class Reconciler {
  /** A wait shorter than this is a cache catching up, and not worth an Event. */
  private static final Duration NOTICE_AFTER = Duration.ofSeconds(2);

  private static final Duration ECHO = Duration.ofSeconds(2);

  private final GroupWrites writes;
  private final Releases releases;
  private final ReleaseProofs proofs;
  private final LiveCheck liveCheck;
  private final Events events;
  private final Supplier<Settings> settings;
  private final Desks desks;

  Reconciler(
      GroupWrites writes,
      Releases releases,
      ReleaseProofs proofs,
      LiveCheck liveCheck,
      Events events,
      Supplier<Settings> settings,
      Desks desks) {
    this.writes = writes;
    this.releases = releases;
    this.proofs = proofs;
    this.liveCheck = liveCheck;
    this.events = events;
    this.settings = settings;
    this.desks = desks;
  }

  /**
   * Returns when the group is due again even if nothing changes.
   *
   * @throws ApiException if a step failed and the group must be retried
   */
  Optional<Duration> reconcile(GroupState state, ClusterView caches) {
    proofs.readOverdue(state);
    return earliest(decideAndAct(state, caches), state.untilProofIsDue());
  }

  private Optional<Duration> decideAndAct(GroupState state, ClusterView caches) {
    GroupKey key = state.roster().key();
    long now = state.now();
    Field cached = caches.get(key.kind(), key.namespace(), key.name()).found().orElse(Field.ABSENT);
    if (state.hasDeleted(cached) || (cached.isAbsent() && state.awaitsEcho(now, ECHO))) {
      return Optional.of(ECHO);
    }
    List<Action> actions =
        desks.use(
            () ->
                Decider.decide(
                    new GroupSnapshot(
                        state.roster(),
                        new Context(state.roster().registry(), settings.get(), caches))));
    // Only more releases may rest on patches whose answers are still to come.
    if (!onlyReleases(actions) && releases.finish(state)) {
      return Optional.of(Duration.ZERO);
    }
    forgetSettledWrites(state, actions, cached);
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
    return earliest(perform(state, harmless, now), Optional.of(left));
  }

  private static Duration patience(List<Action> actions) {
    return actions.stream().map(Action::patience).max(Duration::compareTo).orElse(Duration.ZERO);
  }

  /** A group that is replaced as soon as it is made is a loop too, so its creation is kept. */
  private static void forgetSettledWrites(GroupState state, List<Action> actions, Field group) {
    GroupKey key = state.roster().key();
    Set<String> open = new HashSet<>();
    actions.stream()
        .filter(Reconciler::isWrite)
        .forEach(action -> open.add(GroupWrites.describe(key, action)));
    if (Meta.isTerminating(group) || !only(Action.Delete.class, actions).isEmpty()) {
      open.add("create " + key.describe());
    }
    state.retainHistories(open);
  }

  private static boolean isWrite(Action action) {
    return !(action instanceof Action.Release || action instanceof Action.Notice);
  }

  private static boolean onlyReleases(List<Action> actions) {
    return actions.stream().anyMatch(Action.Release.class::isInstance)
        && actions.stream().noneMatch(Reconciler::isWrite);
  }

  /** A refused change to a group that exists must not strand its pods, so the rest goes on. */
  private Optional<Duration> perform(GroupState state, List<Action> actions, long now) {
    List<Action.Notice> notices = only(Action.Notice.class, actions);
    List<Action.Release> batch = only(Action.Release.class, actions);
    List<Field> waiting = notices.stream().flatMap(notice -> notice.about().stream()).toList();
    Optional<Duration> due = Optional.empty();
    for (Action action : actions) {
      if (isWrite(action)) {
        due = earliest(due, writes.perform(state, action, waiting));
      } else if (action instanceof Action.Release && !batch.isEmpty()) {
        Releases.Progress progress = releases.perform(batch, state, onlyReleases(actions));
        batch = List.of();
        due = earliest(due, progress.again());
        if (!progress.moved()) {
          // The writes that follow a release have no point without it.
          break;
        }
      }
    }
    List<Reason> reasons = new ArrayList<>(notices.stream().map(Action.Notice::reason).toList());
    if (state.hasRefusedWrites()) {
      reasons.add(Reason.WRITE_REFUSED);
    }
    due = earliest(due, announce(notices, state.notice(reasons, now), now));
    // The state must outlive a deletion until the cache shows it.
    return only(Action.Delete.class, actions).isEmpty() ? due : due.or(() -> Optional.of(ECHO));
  }

  private static Optional<Duration> earliest(Optional<Duration> one, Optional<Duration> other) {
    return Stream.concat(one.stream(), other.stream()).min(Duration::compareTo);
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
