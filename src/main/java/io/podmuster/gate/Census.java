package io.podmuster.gate;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The cohorts of a group that belong to the workload they claim, which alone have a say in the
 * group. Each is checked on first use, and the answer lasts for one decision. In a group of many
 * cohorts a good answer lasts until {@link Roster#doubtOwners}.
 */
final class Census {
  private final Roster roster;
  private final ClusterView cluster;
  private final Map<Cohort, Lineage> lineages = new HashMap<>();

  Census(Roster roster, ClusterView cluster) {
    this.roster = roster;
    this.cluster = cluster;
  }

  Roster roster() {
    return roster;
  }

  Lineage lineage(Cohort cohort) {
    Lineage lineage =
        lineages.computeIfAbsent(
            cohort, unused -> Lineage.of(cohort.sample(), cohort.seat().membership(), cluster));
    cohort.vouch(lineage.isSound());
    return lineage;
  }

  /** Whether a cohort only seems to have no workload. */
  boolean hasUnreadOwners() {
    return lineages.values().stream().anyMatch(Lineage::unread);
  }

  private boolean isGenuine(Cohort cohort) {
    return (roster.remembersOwners() && cohort.isVouchedFor()) || lineage(cohort).isSound();
  }

  /** The genuine cohorts of a role, those whose pods have all finished included. */
  Stream<Cohort> all(String role) {
    return roster.cohorts(role).stream().filter(this::isGenuine);
  }

  Stream<Cohort> active(String role) {
    return roster.cohorts(role).stream().filter(cohort -> cohort.active() > 0 && isGenuine(cohort));
  }

  List<Cohort> active() {
    return roster.roles().stream().flatMap(this::active).toList();
  }

  /** Its lineage has been read for this decision. */
  Optional<Cohort> first() {
    return roster.roles().stream()
        .map(role -> active(role).filter(cohort -> lineage(cohort).isSound()).findFirst())
        .filter(Optional::isPresent)
        .findFirst()
        .flatMap(Function.identity());
  }

  Optional<Field> sample(String role) {
    return active(role).findFirst().map(Cohort::sample);
  }

  /** What each active pod of a role requests at least; empty if it has none. */
  Optional<Resources> leastRequests(String role) {
    return active(role).map(Cohort::leastRequests).reduce(Resources::common);
  }

  long activePods(String role) {
    return active(role).mapToLong(Cohort::active).sum();
  }

  /** The genuine, active pods of a role that have a node. */
  long placed(String role) {
    return placed(role, true);
  }

  long placed() {
    return roster.roles().stream().mapToLong(this::placed).sum();
  }

  /**
   * The former members that still have a node, such as a replaced leader's workers. A scheduler
   * counts them, so they would make up the number for the pods that wait.
   *
   * @param withDeleted whether the scheduler counts a deleted pod until it is gone
   */
  long predecessors(boolean withDeleted) {
    if (!roster.hasUnscheduledPods()) {
      return 0;
    }
    return roster.roles().stream().mapToLong(role -> placed(role, false)).sum()
        + (withDeleted ? roster.leaving() : 0);
  }

  private long placed(String role, boolean genuine) {
    return roster.cohorts(role).stream()
        .filter(cohort -> cohort.placed() > 0 && isGenuine(cohort) == genuine)
        .mapToLong(Cohort::placed)
        .sum();
  }

  long activePods() {
    return active().stream().mapToLong(Cohort::active).sum();
  }
}
