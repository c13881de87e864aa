package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Resources;
import io.podmuster.model.PodSet;
import io.podmuster.model.claims.DeviceRequest;
import io.podmuster.model.claims.PodClaim;
import io.podmuster.rules.Subject;
import io.podmuster.rules.gang.GangFacts;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the gangs of one workload that are not running whole, and what each keeps from others. */
final class StuckGangs {
  private final WorkloadState snapshot;
  private final Cause cause;

  // Both read the whole workload, which may have thousands of gangs.
  private final boolean admittedByKueue;
  private @Nullable Instant lastChange;

  private StuckGangs(WorkloadState snapshot, Cause cause) {
    this.snapshot = snapshot;
    this.cause = cause;
    this.admittedByKueue = !snapshot.queueNames().isEmpty() && snapshot.isAdmitted();
  }

  static List<StuckGang> of(WorkloadState snapshot, Cause cause) {
    boolean leftover = cause.code() == CauseCode.LEFTOVER;
    boolean wantsNothing =
        cause.isSettled() || (snapshot.isSuspended() && snapshot.queueNames().isEmpty());
    if ((wantsNothing && !leftover) || !snapshot.podsAreKnown()) {
      return List.of();
    }
    StuckGangs gangs = new StuckGangs(snapshot, cause);
    List<StuckGang> stuck =
        snapshot.groups().stream()
            .filter(
                group ->
                    group.unsettledPod().isPresent()
                        || (group.active().isEmpty()
                            && !gangs.reservedByScheduler(group).isEmpty()))
            .map(gangs::of)
            .toList();
    // Beside running pods, those that are missing without an obstacle are of a later stage.
    boolean blocked =
        snapshot.activePods() == 0 || cause.stage().compareTo(Cause.Stage.REFUSED) <= 0;
    return stuck.isEmpty() && blocked && snapshot.lacksPods()
        ? gangs.unmade().stream().toList()
        : stuck;
  }

  private StuckGang of(Group group) {
    List<Field> waiting = Lists.filter(group.active(), pod -> PodState.of(pod).isWaiting());
    long waitingOnNodes = (long) waiting.size() - group.unplaced().size();
    boolean incomplete = !group.placed().isEmpty() && group.needsMorePlaced(snapshot.runner());
    boolean halted = waitingOnNodes > 0 && group.placed().size() - waitingOnNodes < group.atOnce();
    boolean failing = halted && cause.code() == CauseCode.FAILING;
    return new StuckGang(
        group.key().name(),
        incomplete || failing ? StuckGang.State.BROKEN : StuckGang.State.WAITING,
        group.minimum(),
        group.members(),
        group.placed().size(),
        waiting.stream()
            .map(Times::created)
            .min(Comparator.naturalOrder())
            .orElseGet(this::lastChange),
        incomplete || halted ? acceleratorsOf(group.placed()) : Resources.NONE,
        reservedByScheduler(group).max(reservedByQuota(group.unplaced())));
  }

  /** The gang of a workload whose missing pods are in no group yet. */
  private Optional<StuckGang> unmade() {
    List<PodSet> missing = snapshot.incompleteSets();
    Set<String> roles = missing.stream().map(PodSet::role).collect(Collectors.toSet());
    return snapshot.workloads().stream()
        .flatMap(
            workload ->
                GangFacts.of(new Subject(workload, Optional.empty(), snapshot.context()))
                    .gangs()
                    .stream())
        .filter(
            stated ->
                Lists.any(stated.gang().parts(), part -> roles.contains(part.podSet().role())))
        .findFirst()
        .map(
            stated ->
                new StuckGang(
                    "",
                    StuckGang.State.WAITING,
                    stated.minimum().orElse(0),
                    0,
                    0,
                    lastChange(),
                    Resources.NONE,
                    snapshot.activePods() == 0 ? reservedByKueue() : Resources.NONE));
  }

  /**
   * For a gang with no waiting pod to date it by: the latest creation, end or eviction that its
   * objects show.
   */
  private Instant lastChange() {
    if (lastChange == null) {
      lastChange = findLastChange();
    }
    return lastChange;
  }

  private Instant findLastChange() {
    Stream<Instant> ofPods =
        snapshot.family().pods().stream()
            .flatMap(
                pod ->
                    Stream.concat(
                        Stream.of(Times.created(pod)),
                        pod.get("status", "containerStatuses").items().stream()
                            .map(
                                status ->
                                    Times.of(status.get("state", "terminated", "finishedAt")))));
    Stream<Instant> ofKueue =
        snapshot.kueueWorkloads().orElse(List.of()).stream()
            .map(each -> Times.of(Conditions.of(each, "Evicted").get("lastTransitionTime")));
    return Stream.concat(ofPods, ofKueue)
        .reduce(
            Times.created(snapshot.family().object()),
            BinaryOperator.maxBy(Comparator.naturalOrder()));
  }

  private Resources reservedByScheduler(Group group) {
    return accelerators(
        Reservation.of(group.podGroup().found().orElse(Field.ABSENT), snapshot.registry()));
  }

  /** Kueue's quota and a ResourceQuota count a pod whether or not it has a node. */
  private Resources reservedByQuota(List<Field> unplaced) {
    if (admittedByKueue) {
      return acceleratorsOf(unplaced);
    }
    Resources counted = Resources.NONE;
    for (QuotaUsage quota : QuotaUsage.in(snapshot.around())) {
      Map<String, BigDecimal> charged = new HashMap<>();
      unplaced.forEach(
          pod ->
              quota
                  .chargeFor(pod)
                  .amounts()
                  .forEach(
                      (key, amount) ->
                          charged.merge(QuotaUsage.resourceOf(key), amount, BigDecimal::add)));
      counted = counted.max(accelerators(Resources.copyOf(charged)));
    }
    return counted;
  }

  private Resources reservedByKueue() {
    return accelerators(
        snapshot.reservingWorkloads().stream()
            .flatMap(
                workload ->
                    workload.get("status", "admission", "podSetAssignments").items().stream())
            .map(assignment -> Resources.of(assignment.get("resourceUsage")))
            .reduce(Resources.NONE, Resources::plus));
  }

  /** By resource, or by DeviceClass. A claim that pods share counts once. */
  private Resources acceleratorsOf(List<Field> pods) {
    Resources sum = Resources.NONE;
    Set<String> shared = new HashSet<>();
    for (Field pod : pods) {
      sum = sum.plus(Resources.ofPod(pod));
      Field claimant =
          snapshot.isOfCaches() ? snapshot.setOf(pod).map(PodSet::template).orElse(pod) : pod;
      if (claimant.get("spec", "resourceClaims").isAbsent()) {
        continue;
      }
      for (PodClaim claim :
          PodClaim.of(
                  WorkloadState.adapt(pod, snapshot.context()).get(0), claimant, snapshot.cluster())
              .values()) {
        if (!claim.isShared() || shared.add(claim.source().text())) {
          for (DeviceRequest request :
              Lists.filter(claim.requests(), each -> !each.hasAdminAccess())) {
            sum = sum.plus(Resources.of(request.deviceClasses().get(0), request.least()));
          }
        }
      }
    }
    return accelerators(sum);
  }

  private Resources accelerators(Resources resources) {
    return resources.only(
        name ->
            resources.get(name).signum() > 0 && snapshot.settings().queue().isAccelerator(name));
  }
}
