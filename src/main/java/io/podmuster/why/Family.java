package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.OwnerChain;
import io.podmuster.model.PodMarks;
import io.podmuster.model.Registry;
import io.podmuster.model.Trait;
import io.podmuster.model.WorkloadKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An object, the top workload above it, and the pods below it.
 *
 * @param lineage the object first, then each owner up to the top
 * @param descendants what the object owns, directly or not, pods aside
 * @param pods for a pod, those of its group; for a PodGroup, its members
 * @param top the highest object that Podmuster judges; the object itself if there is none
 */
record Family(List<Field> lineage, List<Field> descendants, List<Field> pods, Field top) {
  static Family of(Field asked, Neighbourhood around) {
    Context context = around.context();
    Registry registry = context.registry();
    List<Field> lineage = lineage(asked, context);

    Field object = lineage.get(0);
    Field top =
        lineage.stream()
            .filter(each -> registry.kindOf(each).filter(registry::isJudged).isPresent())
            .reduce((lower, higher) -> higher)
            .orElse(object);
    Kind kind = registry.kindOf(object).orElseThrow();
    if (kind.equals(Kinds.POD)) {
      ShownGroup key = ShownGroup.of(object, registry);
      List<Field> group = key.name().isEmpty() ? List.of() : around.podsOf(key);
      return new Family(lineage, List.of(), group.isEmpty() ? List.of(object) : group, top);
    }
    WorkloadKind definition = registry.findDefinition(kind).orElse(null);
    if (definition != null && definition.purpose() == WorkloadKind.Purpose.GROUP) {
      List<Field> members =
          podGroups(kind, object, context).stream()
              .flatMap(group -> around.podsOf(group).stream())
              .toList();
      return new Family(lineage, List.of(), members, top);
    }
    Set<Kind> kinds =
        new LinkedHashSet<>(definition == null ? List.of() : registry.below(definition));
    kinds.add(Kinds.POD);
    Map<Boolean, List<Field>> below =
        descendants(object, kinds, around).stream()
            .collect(Collectors.partitioningBy(Kinds.POD::describes));
    List<Field> owned = below.getOrDefault(true, List.of());
    // Labels find the pods where the objects in between may not be read.
    List<Field> pods =
        owned.isEmpty() && definition != null
            ? around.podsClaiming(Meta.name(object)).stream()
                .filter(pod -> isLabelledFor(object, definition, pod, registry))
                .toList()
            : owned;
    return new Family(lineage, below.getOrDefault(false, List.of()), pods, top);
  }

  Field object() {
    return lineage.get(0);
  }

  /** The objects, pods aside, whose controllers may have something to say. */
  List<Field> owners() {
    return Lists.concat(lineage, descendants);
  }

  Set<String> uids() {
    return Stream.of(lineage, descendants, pods)
        .flatMap(List::stream)
        .map(Meta::uid)
        .filter(uid -> !uid.isEmpty())
        .collect(Collectors.toSet());
  }

  /** Kueue's Workload stands for its owner. That of a pod group has many, and no controller. */
  private static List<Field> lineage(Field asked, Context context) {
    String namespace = Meta.namespace(asked);
    List<Kind> explained = KindNames.explained(context.registry());
    Field owner = Meta.controller(asked).or(asked.get("metadata", "ownerReferences").item(0));
    Field object =
        Kinds.KUEUE_WORKLOAD.describes(asked)
            ? context
                .registry()
                .kindOf(owner)
                .filter(explained::contains)
                .flatMap(kind -> OwnerChain.find(owner, namespace, context))
                .orElse(asked)
            : asked;
    return OwnerChain.above(object, namespace, context, explained::contains);
  }

  private static List<Field> descendants(Field object, Set<Kind> kinds, Neighbourhood around) {
    List<Field> found = new ArrayList<>(List.of(object));
    // Owner references can form a cycle.
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < found.size(); i++) {
      String uid = Meta.uid(found.get(i));
      if (seen.add(uid)) {
        for (Kind kind : kinds) {
          found.addAll(
              Lists.filter(
                  around.ownedBy(kind, uid), child -> Meta.controller(child).get("uid").is(uid)));
        }
      }
    }
    return found.subList(1, found.size());
  }

  /** A workload with a runtime has its pods run by a child of its own name. */
  private static boolean isLabelledFor(
      Field object, WorkloadKind kind, Field pod, Registry registry) {
    if (kind.isOnlyJudged()) {
      return !Meta.isTerminating(pod)
          && Lists.any(
              PodMarks.on(pod, registry),
              marks ->
                  marks.kind().equals(kind.api())
                      && marks.workload().apply(pod).equals(Meta.name(object)));
    }
    List<Kind> runners = kind.runtimeUse().isPresent() ? kind.children() : List.of(kind.api());
    return (!kind.children().isEmpty() || kind.has(Trait.OWNS_WITHOUT_CONTROLLING))
        && !Meta.isTerminating(pod)
        && registry
            .membership(pod)
            .filter(
                member ->
                    runners.contains(member.shape()) && member.workload().equals(Meta.name(object)))
            .isPresent();
  }

  /** A PodGroup, or those of which the object is the parent. */
  private static Set<ShownGroup> podGroups(Kind kind, Field object, Context context) {
    for (GangScheduler scheduler : context.registry().schedulers().all()) {
      GangScheduler.Parent parent =
          scheduler.parent().filter(each -> each.kind().equals(kind)).orElse(null);
      if (parent != null) {
        Kind groups = scheduler.podGroupKind().orElseThrow();
        return context.cluster().list(groups, Meta.namespace(object)).orElse(List.of()).stream()
            .filter(group -> parent.nameOnGroup().apply(group).is(Meta.name(object)))
            .map(group -> ShownGroup.podGroup(groups, Meta.name(group)))
            .collect(Collectors.toSet());
      }
    }
    return Set.of(ShownGroup.podGroup(kind, Meta.name(object)));
  }
}
