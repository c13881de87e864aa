package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kueue.Demand;
import io.podmuster.kueue.Holds;
import io.podmuster.model.Context;
import io.podmuster.model.PodSet;
import io.podmuster.model.Registry;
import io.podmuster.model.Workload;
import io.podmuster.settings.Settings;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One look at a workload and all that bears on it.
 *
 * @param workloads those of the top object
 * @param kueueWorkloads Kueue's Workloads for these pods; empty if they could not be read
 * @param events about the family and its PodGroups and Workloads, the latest first
 */
record WorkloadState(
    Family family,
    List<Workload> workloads,
    List<Group> groups,
    Optional<List<Field>> kueueWorkloads,
    List<Field> events,
    Context context) {
  static WorkloadState take(Field object, Context context) {
    ClusterView cluster = context.cluster();
    Family family = Family.of(object, context);
    List<Workload> workloads = adapt(family.top(), context);
    List<Group> groups = Group.of(family, workloads, context);
    boolean queued =
        queueNames(workloads, family).findAny().isPresent()
            || family.lineage().stream()
                .anyMatch(each -> context.registry().lifecycleOf(each).suspension(each).isPresent())
            || family.pods().stream().anyMatch(pod -> Pods.hasGate(pod, Holds.ADMISSION_GATE));
    Optional<List<Field>> kueueWorkloads =
        queued ? kueueWorkloads(family, cluster) : Optional.of(List.of());
    Set<String> uids = new HashSet<>(family.uids());
    kueueWorkloads.orElse(List.of()).forEach(each -> uids.add(Meta.uid(each)));
    groups.forEach(group -> group.podGroup().found().ifPresent(each -> uids.add(Meta.uid(each))));
    List<Field> events =
        cluster.list(Kinds.EVENT, Meta.namespace(object)).orElse(List.of()).stream()
            .filter(event -> uids.contains(event.get("involvedObject", "uid").text()))
            .sorted(Comparator.comparing(EventSection::lastSeen).reversed())
            .toList();
    return new WorkloadState(family, workloads, groups, kueueWorkloads, events, context);
  }

  Registry registry() {
    return context.registry();
  }

  ClusterView cluster() {
    return context.cluster();
  }

  Settings settings() {
    return context.settings();
  }

  /** The field that suspends an object, if one does. */
  Optional<Field> suspension(Field object) {
    return registry().lifecycleOf(object).suspension(object);
  }

  private static List<Workload> adapt(Field object, Context context) {
    return context.adapt(
        context.registry().kindOf(object).orElseThrow(), object, Meta.namespace(object));
  }

  private static Optional<List<Field>> kueueWorkloads(Family family, ClusterView cluster) {
    Set<String> uids = family.uids();
    Set<String> named =
        family.pods().stream()
            .map(pod -> KueueKeys.podGroupName(pod).text())
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toSet());
    // Where each replica has a Workload, one concerns a given pod.
    boolean onlyNamed = Kinds.POD.describes(family.object()) && !named.isEmpty();
    Predicate<Field> owned =
        each ->
            each.get("metadata", "ownerReferences").items().stream()
                .anyMatch(owner -> uids.contains(owner.get("uid").text()));
    return cluster
        .list(Kinds.KUEUE_WORKLOAD, Meta.namespace(family.object()))
        .map(
            all ->
                all.stream()
                    .filter(
                        each -> named.contains(Meta.name(each)) || (!onlyNamed && owned.test(each)))
                    .toList());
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

  /** The LocalQueues that the workload, or anything it has made, names. */
  List<String> queueNames() {
    return queueNames(workloads, family).toList();
  }

  String namespace() {
    return Meta.namespace(family.object());
  }

  boolean podsAreKnown() {
    return cluster().list(Kinds.POD, namespace()).isPresent();
  }

  /** The pod sets of the object that was asked about; none for a pod or a PodGroup. */
  List<PodSet> podSets() {
    return Kinds.POD.describes(family.object())
        ? List.of()
        : adapt(family.object(), context).stream()
            .flatMap(workload -> workload.members().stream())
            .toList();
  }

  /** How many pods should have started by the time the object runs in full. */
  long expectedPods() {
    return podSets().stream().mapToLong(PodSet::total).sum();
  }

  long pods(PodState state) {
    return family.pods().stream().filter(pod -> PodState.of(pod) == state).count();
  }

  /** The pods that exist and have neither failed nor been deleted. */
  long livePods() {
    return family.pods().size() - pods(PodState.FAILED) - pods(PodState.TERMINATING);
  }

  /** Whether Kueue has admitted everything that it was asked to. */
  boolean isAdmitted() {
    return kueueWorkloads
        .filter(
            all ->
                !all.isEmpty()
                    && all.stream().allMatch(each -> Conditions.isTrue(each, "Admitted")))
        .isPresent();
  }
}
