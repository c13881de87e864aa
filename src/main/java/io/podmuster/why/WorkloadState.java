package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kueue.Demand;
import io.podmuster.kueue.Holds;
import io.podmuster.model.Context;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.model.PodMarks;
import io.podmuster.model.PodSet;
import io.podmuster.model.Registry;
import io.podmuster.model.Roles;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.settings.Settings;
import io.podmuster.stamp.StampSkip;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One look at a workload and all that bears on it.
 *
 * @param workloads those of the top object
 * @param podSets those of the object that was asked about; none for a pod or a PodGroup
 * @param queueNames the LocalQueues that the workload, or anything it has made, names
 * @param kueueWorkloads Kueue's Workloads for these pods; empty if they could not be read
 * @param events about the family and its PodGroups and Workloads, the latest first
 */
record WorkloadState(
    Family family,
    List<Workload> workloads,
    List<PodSet> podSets,
    Map<PodState, List<Field>> podsByState,
    List<Group> groups,
    List<String> queueNames,
    Optional<List<Field>> kueueWorkloads,
    List<Field> events,
    Neighbourhood around) {

  static WorkloadState take(Field object, Survey survey) {
    Context context = survey.context();
    Neighbourhood around = survey.in(Meta.namespace(object));
    Family family = Family.of(object, around);
    List<Workload> workloads = adapt(family.top(), context);
    List<Group> groups = Group.of(family, workloads, around);
    List<String> queueNames = queueNames(workloads, family).toList();
    boolean queued =
        !queueNames.isEmpty()
            || family.lineage().stream()
                .anyMatch(each -> context.registry().lifecycleOf(each).suspension(each).isPresent())
            || family.pods().stream().anyMatch(pod -> Pods.hasGate(pod, Holds.ADMISSION_GATE));
    Set<String> uids = new TreeSet<>(family.uids());
    Optional<List<Field>> kueueWorkloads =
        queued ? kueueWorkloads(family, uids, around) : Optional.of(List.of());
    kueueWorkloads.orElse(List.of()).forEach(each -> uids.add(Meta.uid(each)));
    groups.forEach(group -> group.podGroup().found().ifPresent(each -> uids.add(Meta.uid(each))));
    return new WorkloadState(
        family,
        workloads,
        podSets(family.object(), survey),
        family.pods().stream()
            .collect(
                Collectors.groupingBy(
                    PodState::of, () -> new EnumMap<>(PodState.class), Collectors.toList())),
        groups,
        queueNames,
        kueueWorkloads,
        uids.stream()
            .flatMap(uid -> around.eventsAbout(uid).stream())
            .sorted(Comparator.comparing(EventSection::lastSeen).reversed())
            .toList(),
        around);
  }

  static List<Workload> adapt(Field object, Context context) {
    return context.adapt(
        context.registry().kindOf(object).orElseThrow(), object, Meta.namespace(object));
  }

  /** The caches hold no pod without a group, so they cannot say that one is missing. */
  private static List<PodSet> podSets(Field object, Survey survey) {
    return Kinds.POD.describes(object)
        ? List.of()
        : adapt(object, survey.context()).stream()
            .flatMap(workload -> workload.members().stream())
            .filter(set -> !survey.isOfCaches() || asksForGroup(set, survey.context()))
            .toList();
  }

  /** Whether Podmuster will put the set's pods into a group. */
  static boolean asksForGroup(PodSet set, Context context) {
    return Level.of(set.template()).isPresent()
        && context.providerOf(set.template()).isPresent()
        && StampSkip.of(set.template(), context).isEmpty();
  }

  private static Optional<List<Field>> kueueWorkloads(
      Family family, Set<String> uids, Neighbourhood around) {
    if (around.list(Kinds.KUEUE_WORKLOAD).isEmpty()) {
      return Optional.empty();
    }
    Map<String, Field> found = new TreeMap<>();
    family.pods().stream()
        .map(pod -> KueueKeys.podGroupName(pod).text())
        .distinct()
        .forEach(
            name ->
                around
                    .named(Kinds.KUEUE_WORKLOAD, name)
                    .found()
                    .ifPresent(each -> found.put(name, each)));
    // Where each replica has a Workload, one concerns a given pod.
    if (!Kinds.POD.describes(family.object())
        || KueueKeys.podGroupName(family.object()).text().isEmpty()) {
      uids.forEach(
          uid ->
              around
                  .ownedBy(Kinds.KUEUE_WORKLOAD, uid)
                  .forEach(each -> found.put(Meta.name(each), each)));
    }
    return Optional.of(List.copyOf(found.values()));
  }

  private static Stream<String> queueNames(List<Workload> workloads, Family family) {
    return Stream.concat(
            workloads.stream().map(Demand::queueOf),
            Stream.concat(family.descendants().stream(), family.pods().stream())
                .map(each -> each.label(KueueKeys.QUEUE_NAME)))
        .map(Field::text)
        .filter(name -> !name.isEmpty())
        .distinct();
  }

  Context context() {
    return around.context();
  }

  Registry registry() {
    return context().registry();
  }

  ClusterView cluster() {
    return context().cluster();
  }

  Settings settings() {
    return context().settings();
  }

  boolean isOfCaches() {
    return around.survey().isOfCaches();
  }

  String namespace() {
    return around.namespace();
  }

  /** The field that suspends an object, if one does. */
  Optional<Field> suspension(Field object) {
    return registry().lifecycleOf(object).suspension(object);
  }

  boolean isSuspended() {
    return Lists.any(family.lineage(), each -> !isRecurring(each) && suspension(each).isPresent());
  }

  boolean isRecurring(Field object) {
    return registry().definitionFor(object).filter(kind -> kind.has(Trait.RECURRING)).isPresent();
  }

  /** The kind that runs the pods. */
  WorkloadKind runner() {
    return workloads.isEmpty() ? registry().definitionOf(Kinds.POD) : workloads.get(0).runner();
  }

  /**
   * Whether the pods are known to run until they are deleted, so that none makes room for another.
   */
  boolean runsForEver() {
    return !runner().has(Trait.RUNS_TO_COMPLETION)
        && Lists.any(
            workloads, workload -> !workload.is(Kinds.POD) && !workload.members().isEmpty());
  }

  /** Whether a rollout has made more pods than the workload will keep. */
  boolean hasSurplus() {
    return runsForEver()
        && activePods()
            > Lists.sum(workloads, workload -> Lists.sum(workload.members(), PodSet::total));
  }

  /** Whether some of its own pods are going, or will once their successors are ready. */
  boolean isMakingRoom() {
    return runsForEver()
        && (pods(PodState.TERMINATING) > 0
            || (hasSurplus()
                && Lists.any(
                    groups,
                    group -> Lists.any(group.placed(), pod -> !Conditions.isTrue(pod, "Ready")))));
  }

  String roleOf(Field pod) {
    return PodMarks.on(pod, registry()).stream()
        .flatMap(marks -> marks.podSets().apply(pod).stream())
        .filter(role -> Lists.any(podSets, set -> set.role().equals(role)))
        .findFirst()
        .or(() -> registry().membership(pod).map(Membership::podSet))
        .orElse(Roles.MAIN);
  }

  /** The set that a pod was made from, if its workload is known. */
  Optional<PodSet> setOf(Field pod) {
    return workloads.size() == 1 && !workloads.get(0).is(Kinds.POD)
        ? workloads.get(0).podSet(roleOf(pod))
        : Optional.empty();
  }

  /** The sets that have fewer pods than they ask for. */
  List<PodSet> incompleteSets() {
    Map<String, Long> made =
        family.pods().stream()
            .filter(pod -> PodState.of(pod).isLive())
            .collect(Collectors.groupingBy(this::roleOf, Collectors.counting()));
    return Lists.filter(podSets, set -> made.getOrDefault(set.role(), 0L) < set.total());
  }

  boolean podsAreKnown() {
    return around.list(Kinds.POD).isPresent();
  }

  /** How many pods should have started by the time the object runs in full. */
  long expectedPods() {
    return Lists.sum(podSets, PodSet::total);
  }

  List<Field> podsIn(PodState state) {
    return podsByState.getOrDefault(state, List.of());
  }

  long pods(PodState state) {
    return podsIn(state).size();
  }

  /** The pods that exist and have neither failed nor been deleted. */
  long livePods() {
    return podsByState.keySet().stream().filter(PodState::isLive).mapToLong(this::pods).sum();
  }

  long activePods() {
    return livePods() - pods(PodState.SUCCEEDED);
  }

  /** Whether the workload, or one of its gangs, lacks pods that should exist. */
  boolean lacksPods() {
    return podsAreKnown() && (livePods() < expectedPods() || Lists.any(groups, Group::isShort));
  }

  /** The Kueue Workloads that hold quota. */
  List<Field> reservingWorkloads() {
    return Lists.filter(
        kueueWorkloads.orElse(List.of()),
        each -> Conditions.isTrue(each, "QuotaReserved") && !Conditions.isTrue(each, "Finished"));
  }

  /** Whether Kueue has admitted everything that it was asked to. */
  boolean isAdmitted() {
    // The caches hold no Workloads. Pods that Kueue does not gate show that it has let them go.
    return kueueWorkloads
        .map(all -> !all.isEmpty() && Lists.all(all, each -> Conditions.isTrue(each, "Admitted")))
        .orElseGet(
            () ->
                activePods() > 0
                    && !Lists.any(
                        podsIn(PodState.GATED), pod -> Pods.hasGate(pod, Holds.ADMISSION_GATE)));
  }
}
