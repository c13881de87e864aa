package io.podmuster.why;

import io.podmuster.gang.Membership;
import io.podmuster.json.Field;
import io.podmuster.judge.Owners;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.workload.Adapters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An object, the top workload above it, and the pods below it.
 *
 * @param lineage the object first, then each owner up to the top
 * @param descendants what the object owns, directly or not, pods aside
 * @param pods for a pod, those of its group; for a PodGroup, its members
 */
record Family(List<Field> lineage, List<Field> descendants, List<Field> pods) {
  /** The kinds that lie between a workload and its pods. */
  private static final Map<Kind, List<Kind>> BETWEEN =
      Map.ofEntries(
          Map.entry(Kinds.CRON_JOB, List.of(Kinds.JOB)),
          Map.entry(Kinds.DEPLOYMENT, List.of(Kinds.REPLICA_SET)),
          Map.entry(
              Kinds.LEADER_WORKER_SET,
              List.of(Kinds.STATEFUL_SET, Kinds.DEPLOYMENT, Kinds.REPLICA_SET)),
          Map.entry(
              Kinds.DISAGGREGATED_SET,
              List.of(
                  Kinds.LEADER_WORKER_SET,
                  Kinds.STATEFUL_SET,
                  Kinds.DEPLOYMENT,
                  Kinds.REPLICA_SET)),
          Map.entry(Kinds.JOB_SET, List.of(Kinds.JOB)),
          Map.entry(Kinds.TRAIN_JOB, List.of(Kinds.JOB_SET, Kinds.JOB)),
          Map.entry(Kinds.RAY_JOB, List.of(Kinds.RAY_CLUSTER, Kinds.JOB)),
          Map.entry(Kinds.RAY_SERVICE, List.of(Kinds.RAY_CLUSTER)),
          Map.entry(Kinds.MPI_JOB, List.of(Kinds.JOB)),
          Map.entry(Kinds.MINI_CLUSTER, List.of(Kinds.JOB)),
          Map.entry(Kinds.ENSEMBLE, List.of(Kinds.MINI_CLUSTER, Kinds.JOB)));

  /** A DisaggregatedSet's workers lie five owners deep. Owners can form a cycle. */
  private static final int DEEPEST = 8;

  static Family of(Field asked, ClusterView cluster) {
    String namespace = Meta.namespace(asked);
    List<Field> lineage = lineage(asked, cluster);
    if (Kinds.KUEUE_WORKLOAD.describes(asked) && lineage.size() > 1) {
      lineage = lineage.subList(1, lineage.size());
    }
    Field object = lineage.get(0);
    Kind kind = Kinds.of(object).orElseThrow();
    List<Field> allPods =
        cluster
            .list(Kinds.POD, namespace)
            .orElse(kind.equals(Kinds.POD) ? List.of(object) : List.of());
    if (kind.equals(Kinds.POD)) {
      GroupKey key = GroupKey.of(object);
      return new Family(
          lineage,
          List.of(),
          key.name().isEmpty() ? List.of(object) : members(allPods, key::equals));
    }
    if (GroupKey.isPodGroup(kind) || kind.equals(Kinds.NATIVE_WORKLOAD)) {
      Set<GroupKey> keys = podGroups(kind, object, cluster);
      return new Family(lineage, List.of(), members(allPods, keys::contains));
    }
    List<Field> candidates = new ArrayList<>(allPods);
    BETWEEN
        .getOrDefault(kind, List.of())
        .forEach(between -> candidates.addAll(cluster.list(between, namespace).orElse(List.of())));
    Map<Boolean, List<Field>> below =
        descendants(object, candidates).stream()
            .collect(Collectors.partitioningBy(Kinds.POD::describes));
    List<Field> owned = below.getOrDefault(true, List.of());
    // Labels find the pods where the objects in between may not be read.
    List<Field> pods =
        owned.isEmpty()
            ? allPods.stream().filter(pod -> isLabelledFor(object, kind, pod)).toList()
            : owned;
    return new Family(lineage, below.getOrDefault(false, List.of()), pods);
  }

  Field object() {
    return lineage.get(0);
  }

  /** The highest object that Podmuster judges; the object itself if there is none. */
  Field top() {
    return lineage.stream()
        .filter(each -> Kinds.of(each).filter(Adapters::supports).isPresent())
        .reduce((lower, higher) -> higher)
        .orElse(object());
  }

  Set<String> uids() {
    return Stream.of(lineage, descendants, pods)
        .flatMap(List::stream)
        .map(Meta::uid)
        .filter(uid -> !uid.isEmpty())
        .collect(Collectors.toSet());
  }

  private static List<Field> lineage(Field object, ClusterView cluster) {
    List<Field> lineage = new ArrayList<>(List.of(object));
    while (lineage.size() < DEEPEST) {
      Field last = lineage.get(lineage.size() - 1);
      // The Workload of a pod group has many owners and no controller.
      Field reference =
          Kinds.KUEUE_WORKLOAD.describes(last)
              ? Meta.controller(last).or(last.get("metadata", "ownerReferences").item(0))
              : Meta.controller(last);
      Optional<Field> owner =
          Kinds.of(reference)
              .filter(KindNames.explained()::contains)
              .flatMap(kind -> Owners.find(reference, Meta.namespace(object), cluster));
      if (owner.isEmpty()) {
        break;
      }
      lineage.add(owner.get());
    }
    return lineage;
  }

  private static List<Field> descendants(Field object, List<Field> candidates) {
    Map<String, List<Field>> byOwner =
        candidates.stream()
            .filter(each -> Meta.controller(each).isPresent())
            .collect(
                Collectors.groupingBy(
                    each -> Meta.controller(each).get("uid").text(),
                    HashMap::new,
                    Collectors.toList()));
    List<Field> found = new ArrayList<>(List.of(object));
    for (int i = 0; i < found.size(); i++) {
      found.addAll(Objects.requireNonNullElse(byOwner.remove(Meta.uid(found.get(i))), List.of()));
    }
    return found.subList(1, found.size());
  }

  private static boolean isLabelledFor(Field object, Kind kind, Field pod) {
    Kind shape = kind.equals(Kinds.TRAIN_JOB) ? Kinds.JOB_SET : kind;
    return BETWEEN.containsKey(kind)
        && !Meta.isTerminating(pod)
        && Membership.of(pod)
            .filter(
                member ->
                    member.shape().equals(shape) && member.workload().equals(Meta.name(object)))
            .isPresent();
  }

  private static Set<GroupKey> podGroups(Kind kind, Field object, ClusterView cluster) {
    if (!kind.equals(Kinds.NATIVE_WORKLOAD)) {
      return Set.of(GroupKey.podGroup(kind, Meta.name(object)));
    }
    return cluster.list(Kinds.NATIVE_POD_GROUP, Meta.namespace(object)).orElse(List.of()).stream()
        .filter(
            group ->
                group
                    .get("spec", "workloadRef")
                    .or(group.get("spec", "podGroupTemplateRef", "workload"))
                    .get("workloadName")
                    .is(Meta.name(object)))
        .map(group -> GroupKey.podGroup(Kinds.NATIVE_POD_GROUP, Meta.name(group)))
        .collect(Collectors.toSet());
  }

  private static List<Field> members(List<Field> pods, Predicate<GroupKey> wanted) {
    return pods.stream().filter(pod -> wanted.test(GroupKey.of(pod))).toList();
  }
}
