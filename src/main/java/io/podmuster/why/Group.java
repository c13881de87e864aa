package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.Gang;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Gangs;
import io.podmuster.model.Level;
import io.podmuster.model.Pitfalls;
import io.podmuster.model.Registry;
import io.podmuster.model.StatedSize;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One group of a workload's pods, with its PodGroup if it has one.
 *
 * @param pods the workload's own
 * @param active the pods that have not ended and are not being deleted, those of other workloads
 *     included
 * @param placed those of the active ones that have a node
 * @param minimum 0 if there is none, or it is not known
 * @param scheduler the one whose PodGroup it has
 * @param isPodmusters whether Podmuster, and not someone else, makes the PodGroup
 * @param gang what the workload's spec says of the group, where Podmuster makes it
 */
record Group(
    ShownGroup key,
    List<Field> pods,
    Lookup podGroup,
    List<Field> active,
    List<Field> placed,
    long succeeded,
    long minimum,
    Optional<GangScheduler> scheduler,
    boolean isPodmusters,
    Optional<Gang> gang) {

  static List<Group> of(Family family, List<Workload> workloads, Neighbourhood around) {
    Registry registry = around.context().registry();
    Map<ShownGroup, List<Field>> byKey = new LinkedHashMap<>();
    registry
        .kindOf(family.object())
        .filter(kind -> registry.schedulers().ofPodGroups(kind).isPresent())
        .ifPresent(
            kind -> byKey.put(ShownGroup.podGroup(kind, Meta.name(family.object())), List.of()));
    byKey.putAll(ShownGroup.divide(byName(family.pods()), registry));
    return byKey.entrySet().stream()
        .map(group -> of(group.getKey(), group.getValue(), around).sizedBy(workloads, registry))
        .toList();
  }

  /** Reads each name once, since a pod may have to be unpacked for it. */
  private static List<Field> byName(List<Field> pods) {
    return pods.stream()
        .map(pod -> Map.entry(Meta.name(pod), pod))
        .sorted(Map.Entry.comparingByKey(Texts.NATURAL))
        .map(Map.Entry::getValue)
        .toList();
  }

  static Group of(ShownGroup key, List<Field> pods, Neighbourhood around) {
    boolean shared = !key.name().isEmpty() && around.podsOf(key).size() > pods.size();
    return of(
        key,
        pods,
        shared ? around.podsOf(key) : pods,
        key.podGroup()
            .map(kind -> around.named(kind, key.name()))
            .orElseGet(() -> new Lookup.Unknown("the group has no PodGroup")),
        around.context().registry());
  }

  /** All is the group's pods, of whatever workload. */
  static Group of(
      ShownGroup key, List<Field> pods, List<Field> all, Lookup podGroup, Registry registry) {
    List<Field> active = new ArrayList<>();
    List<Field> placed = new ArrayList<>();
    long succeeded = 0;
    for (Field pod : all) {
      if (Meta.isTerminating(pod) || registry.schedulers().droppedFrom(pod).isPresent()) {
        continue;
      }
      if (Pods.hasSucceeded(pod)) {
        succeeded++;
      } else if (!Pods.isFinished(pod)) {
        active.add(pod);
        if (Pods.hasNode(pod)) {
          placed.add(pod);
        }
      }
    }
    Optional<GangScheduler> scheduler = key.podGroup().flatMap(registry.schedulers()::ofPodGroups);
    long minimum =
        podGroup
            .found()
            .flatMap(found -> scheduler.map(its -> its.minimumOf(found).numberOr(0)))
            .orElse(0L);
    return new Group(
        key,
        pods,
        podGroup,
        active,
        placed,
        succeeded,
        minimum,
        scheduler,
        !pods.isEmpty() && isDerivedFrom(pods.get(0), key, registry),
        Optional.empty());
  }

  /** Adds what the pods' workload asks for, which is the minimum while there is no PodGroup. */
  Group sizedBy(List<Workload> workloads, Registry registry) {
    if (pods.isEmpty() || key.name().isEmpty()) {
      return this;
    }
    Field pod = pods.get(0);
    Optional<Gang> own =
        registry
            .membership(pod)
            .filter(member -> !member.isBare() && workloads.size() == 1)
            .flatMap(
                member ->
                    Level.of(pod)
                        .flatMap(level -> Gangs.holding(member.podSet(), level, workloads.get(0))));
    long asked =
        podGroup.found().isPresent()
            ? minimum
            : own.map(Gang::minimum).orElseGet(() -> StatedSize.of(StatedSize.minimum(pod)));
    return new Group(
        key,
        pods,
        podGroup,
        active,
        placed,
        succeeded,
        asked,
        scheduler,
        isPodmusters,
        own.filter(unused -> isPodmusters));
  }

  private static boolean isDerivedFrom(Field pod, ShownGroup key, Registry registry) {
    return Level.of(pod)
        .filter(level -> level != Level.EXISTING)
        .flatMap(level -> registry.membership(pod).map(member -> member.groupName(level)))
        .filter(key.name()::equals)
        .isPresent();
  }

  long members() {
    return active.size() + succeeded;
  }

  /** How many active pods must have nodes at the same time. */
  long atOnce() {
    boolean counted =
        scheduler.filter(its -> its.has(GangScheduler.Feature.COUNTS_SUCCEEDED_PODS)).isPresent();
    return Math.max(0, minimum - (counted ? succeeded : 0));
  }

  /** Whether some of the pods that its minimum needs do not exist. */
  boolean isShort() {
    return !active.isEmpty() && members() < minimum;
  }

  /** The active pods that have no node, and are to get one here. */
  List<Field> unplaced() {
    return placed.size() == active.size()
        ? List.of()
        : Lists.filter(active, pod -> !Pods.hasNode(pod) && pod.label(Keys.OFFLOAD).isAbsent());
  }

  /** A scheduler may make a group of one for any pod, which is no gang. */
  boolean isGang() {
    return !key.name().isEmpty()
        && (minimum > 1 || (!pods.isEmpty() && Level.isAskedBy(pods.get(0))))
        && (pods.isEmpty() || pods.get(0).label(Keys.OFFLOAD).isAbsent());
  }

  /** An active pod of a gang that is not running whole. */
  Optional<Field> unsettledPod() {
    return isGang()
        ? Lists.first(active, pod -> isShort() || PodState.of(pod).isWaiting())
        : Optional.empty();
  }

  /**
   * Whether the pods with nodes can do no work until others have one too. Where an operator creates
   * pods one after another, the minimum is too low to say so.
   */
  boolean needsMorePlaced(WorkloadKind runner) {
    boolean peers =
        runner.has(Trait.RUNS_TO_COMPLETION)
            || runner.replicas() == WorkloadKind.Replicas.OF_ALL_ROLES;
    boolean late =
        gang.filter(
                own ->
                    own.cutShortBy().isPresent()
                        && own.minCount().isAbsent()
                        && placed.size() + succeeded < own.size())
            .isPresent();
    return (placed.size() < atOnce() && (isShort() || placed.size() < active.size()))
        || (peers && late && placed.size() < active.size());
  }

  Pitfalls pitfalls() {
    return scheduler.map(GangScheduler::pitfalls).orElse(Pitfalls.NONE);
  }

  /** Whether the API server dropped the field in which one of its pods named it. */
  boolean hasLost(Field pod) {
    return scheduler.flatMap(its -> its.droppedFrom(pod)).isPresent();
  }

  boolean hasMoved(Field pod) {
    return scheduler.filter(its -> its.hasMoved(pod)).isPresent();
  }
}
