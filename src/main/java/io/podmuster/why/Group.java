package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.Gang;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Gangs;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.model.Pitfalls;
import io.podmuster.model.Registry;
import io.podmuster.model.StatedSize;
import io.podmuster.model.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One group of a workload's pods, with its PodGroup if it has one.
 *
 * @param members the pods that count toward the minimum, those of other workloads included
 * @param minimum 0 if there is none, or it is not known
 * @param scheduler the one whose PodGroup it has
 * @param isPodmusters whether Podmuster, and not someone else, makes the PodGroup
 */
record Group(
    ShownGroup key,
    List<Field> pods,
    Lookup podGroup,
    long members,
    long minimum,
    Optional<GangScheduler> scheduler,
    boolean isPodmusters) {
  static List<Group> of(Family family, List<Workload> workloads, Context context) {
    Registry registry = context.registry();
    ClusterView cluster = context.cluster();
    String namespace = Meta.namespace(family.object());
    Map<ShownGroup, Long> members =
        cluster.list(Kinds.POD, namespace).orElse(family.pods()).stream()
            .filter(pod -> !Meta.isTerminating(pod) && !pod.get("status", "phase").is("Failed"))
            .filter(pod -> registry.schedulers().droppedFrom(pod).isEmpty())
            .collect(
                Collectors.groupingBy(pod -> ShownGroup.of(pod, registry), Collectors.counting()));
    Map<ShownGroup, List<Field>> byKey = new LinkedHashMap<>();
    registry
        .kindOf(family.object())
        .filter(kind -> registry.schedulers().ofPodGroups(kind).isPresent())
        .ifPresent(
            kind ->
                byKey.put(
                    ShownGroup.podGroup(kind, Meta.name(family.object())), new ArrayList<>()));
    family.pods().stream()
        .sorted(Comparator.comparing(Meta::name, Texts.NATURAL))
        .forEach(
            pod ->
                byKey
                    .computeIfAbsent(ShownGroup.of(pod, registry), unused -> new ArrayList<>())
                    .add(pod));
    // One list for each kind, since a workload can have a thousand PodGroups.
    Map<Kind, Optional<Map<String, Field>>> listed = new HashMap<>();
    List<Group> groups = new ArrayList<>();
    byKey.forEach(
        (key, pods) -> {
          Lookup podGroup =
              key.podGroup()
                  .map(
                      kind ->
                          listed
                              .computeIfAbsent(kind, unused -> byName(kind, namespace, cluster))
                              .map(
                                  all ->
                                      all.containsKey(key.name())
                                          ? new Lookup.Found(all.get(key.name()))
                                          : (Lookup) new Lookup.Absent())
                              .orElseGet(() -> new Lookup.Unknown("it could not be read")))
                  .orElseGet(() -> new Lookup.Unknown("the group has no PodGroup"));
          Optional<GangScheduler> scheduler =
              key.podGroup().flatMap(registry.schedulers()::ofPodGroups);
          long minimum =
              podGroup
                  .found()
                  .flatMap(found -> scheduler.map(its -> its.minimumOf(found).numberOr(0)))
                  .orElseGet(() -> pods.isEmpty() ? 0 : askedBy(pods.get(0), workloads, registry));
          groups.add(
              new Group(
                  key,
                  pods,
                  podGroup,
                  members.getOrDefault(key, 0L),
                  minimum,
                  scheduler,
                  !pods.isEmpty() && isDerivedFrom(pods.get(0), key, registry)));
        });
    return groups;
  }

  private static boolean isDerivedFrom(Field pod, ShownGroup key, Registry registry) {
    return Level.of(pod)
        .filter(level -> level != Level.EXISTING)
        .flatMap(level -> registry.membership(pod).map(member -> member.groupName(level)))
        .filter(key.name()::equals)
        .isPresent();
  }

  Pitfalls pitfalls() {
    return scheduler.map(GangScheduler::pitfalls).orElse(Pitfalls.NONE);
  }

  /** Whether the API server dropped the field in which one of its pods named it. */
  boolean hasLost(Field pod) {
    return scheduler.flatMap(its -> its.droppedFrom(pod)).isPresent();
  }

  private static Optional<Map<String, Field>> byName(
      Kind kind, String namespace, ClusterView cluster) {
    return cluster
        .list(kind, namespace)
        .map(all -> all.stream().collect(Collectors.toMap(Meta::name, Function.identity())));
  }

  private static long askedBy(Field pod, List<Workload> workloads, Registry registry) {
    Optional<Membership> member = registry.membership(pod).filter(each -> !each.isBare());
    Optional<Level> level = Level.of(pod);
    if (member.isPresent() && level.isPresent() && workloads.size() == 1) {
      return Gangs.holding(member.get().podSet(), level.get(), workloads.get(0))
          .map(Gang::minimum)
          .orElse(0L);
    }
    return StatedSize.of(StatedSize.minimum(pod));
  }
}
