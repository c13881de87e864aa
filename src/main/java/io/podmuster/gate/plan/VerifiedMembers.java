package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Resources;
import io.podmuster.model.Context;
import io.podmuster.model.OwnerChain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sibling sets of a group that belong to the workload they claim, which alone have a say in the
 * group. Each is checked on first use, and the answer lasts for one decision. In a group of many
 * sibling sets a good answer lasts until {@link Roster#doubtOwners}.
 */
public final class VerifiedMembers {
  private final Roster roster;
  private final Context context;
  private final Map<SiblingPods, OwnerChain> chains = new HashMap<>();

  private @Nullable Map<String, Long> regrouped;

  VerifiedMembers(Roster roster, Context context) {
    this.roster = roster;
    this.context = context;
  }

  public Roster roster() {
    return roster;
  }

  public ClusterView cluster() {
    return context.cluster();
  }

  OwnerChain owners(SiblingPods siblings) {
    OwnerChain owners =
        chains.computeIfAbsent(
            siblings,
            unused -> OwnerChain.of(siblings.sample(), siblings.grouping().membership(), context));
    siblings.vouch(owners.isSound());
    return owners;
  }

  /** Whether a sibling set only seems to have no workload. */
  boolean hasUnreadOwners() {
    return chains.values().stream().anyMatch(OwnerChain::unread);
  }

  private boolean isGenuine(SiblingPods siblings) {
    return (roster.remembersOwners() && siblings.isVouchedFor()) || owners(siblings).isSound();
  }

  /** The genuine sibling sets of a role, those whose pods have all finished included. */
  Stream<SiblingPods> all(String role) {
    return roster.siblingSets(role).stream().filter(this::isGenuine);
  }

  public Stream<SiblingPods> active(String role) {
    return roster.siblingSets(role).stream()
        .filter(siblings -> siblings.active() > 0 && isGenuine(siblings));
  }

  public List<SiblingPods> active() {
    return roster.roles().stream().flatMap(this::active).toList();
  }

  /** Its owners have been read for this decision. */
  Optional<SiblingPods> first() {
    // Pods of a former declaration may have other roles than the workload has now, so they come
    // first.
    return roster.formerSiblings().or(this::firstWithOwners);
  }

  private Optional<SiblingPods> firstWithOwners() {
    return roster.roles().stream()
        .map(role -> active(role).filter(siblings -> owners(siblings).isSound()).findFirst())
        .filter(Optional::isPresent)
        .findFirst()
        .flatMap(Function.identity());
  }

  Optional<Field> sample(String role) {
    return active(role).findFirst().map(SiblingPods::sample);
  }

  /** What each active pod of a role requests at least; empty if it has none. */
  Optional<Resources> leastRequests(String role) {
    return active(role).map(SiblingPods::leastRequests).reduce(Resources::common);
  }

  public long activePods(String role) {
    return active(role).mapToLong(SiblingPods::active).sum();
  }

  /** The genuine, active pods of a role that have a node. */
  public long placed(String role) {
    return placed(role, true);
  }

  public long placed() {
    return roster.roles().stream().mapToLong(this::placed).sum();
  }

  /**
   * The former members that still have a node, such as a replaced leader's workers. A scheduler
   * counts them, so they would make up the number for the pods that wait.
   *
   * @param withDeleted whether the scheduler counts a deleted pod until it is gone
   */
  public long predecessors(boolean withDeleted) {
    if (!roster.hasUnscheduledPods()) {
      return 0;
    }
    return roster.roles().stream().mapToLong(role -> placed(role, false)).sum()
        + (withDeleted ? roster.leaving() : 0);
  }

  /** Those of one role that have not been deleted. */
  public long predecessors(String role) {
    return roster.hasUnscheduledPods() ? placed(role, false) : 0;
  }

  private long placed(String role, boolean genuine) {
    return roster.siblingSets(role).stream()
        .filter(siblings -> siblings.placed() > 0 && isGenuine(siblings) == genuine)
        .mapToLong(SiblingPods::placed)
        .sum();
  }

  public long activePods() {
    return active().stream().mapToLong(SiblingPods::active).sum();
  }

  /**
   * The pods of a role that this group would hold, had they not been made under another declaration
   * of their kind.
   */
  long elsewhere(String role) {
    if (regrouped == null) {
      regrouped = RegroupedPods.of(roster.key(), context);
    }
    return regrouped.getOrDefault(role, 0L);
  }

  /**
   * Whether the rest of the gang runs under the scheduler that the settings chose before, and so
   * will not come here.
   */
  boolean runsUnderAnotherProvider() {
    GroupKey key = roster.key();
    return Lists.any(
        context.registry().schedulers().providers(),
        other ->
            !other.equals(key.provider())
                && context
                    .cluster()
                    .get(other.podGroupKind().orElseThrow(), key.namespace(), key.name())
                    .found()
                    .filter(
                        group ->
                            StoredFormat.isPodmusters(group) && StartRecord.of(group).started())
                    .isPresent());
  }
}
