package io.podmuster.why;

import io.podmuster.gang.Gang;
import io.podmuster.gang.Gangs;
import io.podmuster.gang.GroupLink;
import io.podmuster.gang.Level;
import io.podmuster.gang.Membership;
import io.podmuster.gate.DroppedLink;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.settings.Provider;
import io.podmuster.workload.Workload;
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
 */
record Group(GroupKey key, List<Field> pods, Lookup podGroup, long members, long minimum) {
  static List<Group> of(Family family, List<Workload> workloads, ClusterView cluster) {
    String namespace = Meta.namespace(family.object());
    Map<GroupKey, Long> members =
        cluster.list(Kinds.POD, namespace).orElse(family.pods()).stream()
            .filter(pod -> !Meta.isTerminating(pod) && !pod.get("status", "phase").is("Failed"))
            .filter(pod -> !DroppedLink.afflicts(pod))
            .collect(Collectors.groupingBy(GroupKey::of, Collectors.counting()));
    Map<GroupKey, List<Field>> byKey = new LinkedHashMap<>();
    Kinds.of(family.object())
        .filter(GroupKey::isPodGroup)
        .ifPresent(
            kind ->
                byKey.put(GroupKey.podGroup(kind, Meta.name(family.object())), new ArrayList<>()));
    family.pods().stream()
        .sorted(Comparator.comparing(Meta::name, Texts.NATURAL))
        .forEach(
            pod -> byKey.computeIfAbsent(GroupKey.of(pod), unused -> new ArrayList<>()).add(pod));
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
          long minimum =
              podGroup
                  .found()
                  .map(Group::minimumOf)
                  .orElseGet(() -> pods.isEmpty() ? 0 : askedBy(pods.get(0), workloads));
          groups.add(new Group(key, pods, podGroup, members.getOrDefault(key, 0L), minimum));
        });
    return groups;
  }

  /** Whether Podmuster, and not someone else, makes the PodGroup. */
  boolean isPodmusters() {
    return pods.stream()
        .limit(1)
        .anyMatch(
            pod ->
                Level.of(pod)
                    .filter(level -> level != Level.EXISTING)
                    .flatMap(level -> Membership.of(pod).map(member -> member.groupName(level)))
                    .filter(key.name()::equals)
                    .isPresent());
  }

  private static Optional<Map<String, Field>> byName(
      Kind kind, String namespace, ClusterView cluster) {
    return cluster
        .list(kind, namespace)
        .map(all -> all.stream().collect(Collectors.toMap(Meta::name, Function.identity())));
  }

  private static long minimumOf(Field podGroup) {
    return GroupLink.minimum(Provider.KUBERNETES, podGroup)
        .or(GroupLink.minimum(Provider.VOLCANO, podGroup))
        .numberOr(0);
  }

  private static long askedBy(Field pod, List<Workload> workloads) {
    Optional<Membership> member =
        Membership.of(pod).filter(each -> !each.shape().equals(Kinds.POD));
    Optional<Level> level = Level.of(pod);
    if (member.isPresent() && level.isPresent() && workloads.size() == 1) {
      return Gangs.holding(member.get().role(), level.get(), workloads.get(0))
          .map(Gang::minimum)
          .orElse(0L);
    }
    return pod.annotation(Keys.MIN_COUNT)
        .or(pod.annotation(KueueKeys.POD_GROUP_TOTAL_COUNT))
        .numberInText()
        .orElse(0);
  }
}
