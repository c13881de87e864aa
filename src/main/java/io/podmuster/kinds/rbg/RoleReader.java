package io.podmuster.kinds.rbg;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.MergedTree;
import io.podmuster.json.Work;
import io.podmuster.kube.Lists;
import io.podmuster.model.Count;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.StartOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns roles into pod sets. A role with several has them named "role-leader" and the like. */
final class RoleReader {
  private final Field spec;
  private final MergedTree tree;
  private final Map<String, Field> sharedTemplates = new HashMap<>();

  RoleReader(Field spec, MergedTree tree) {
    this.spec = spec;
    this.tree = tree;
    spec.get("roleTemplates")
        .items()
        .forEach(
            each -> sharedTemplates.putIfAbsent(each.get("name").text(), each.get("template")));
  }

  static Count replicasOf(Field role) {
    return Count.of(role.get("replicas"), 1);
  }

  static Count sizeOf(Field role) {
    return Count.of(leaderAndWorkers(role).get("size"), 1);
  }

  /** The object that holds the role's {@code template} or {@code templateRef}. */
  static Field sourceOf(Field role) {
    return role.get("standalonePattern").or(role.get("leaderWorkerPattern")).or(role);
  }

  /** In v1alpha1, a StatefulSet or Deployment ignores this part. */
  private static Field leaderAndWorkers(Field role) {
    boolean ignored =
        Set.of("StatefulSet", "Deployment")
            .contains(role.get("workload", "kind").textOr("StatefulSet"));
    return role.get("leaderWorkerPattern").or(ignored ? Field.ABSENT : role.get("leaderWorkerSet"));
  }

  List<PodSet> podSets() {
    List<Field> roles = spec.get("roles").items();
    List<List<PodSet>> ofRoles = Lists.map(roles, this::podSetsOf);
    Map<String, List<String>> names = new HashMap<>();
    for (int i = 0; i < roles.size(); i++) {
      names.putIfAbsent(roles.get(i).get("name").text(), Lists.map(ofRoles.get(i), PodSet::role));
    }
    List<PodSet> sets = new ArrayList<>();
    for (int i = 0; i < roles.size(); i++) {
      Optional<StartOrder> order = order(roles.get(i), names);
      ofRoles.get(i).forEach(set -> sets.add(set.withOrder(order)));
    }
    return sets;
  }

  private static Optional<StartOrder> order(Field role, Map<String, List<String>> podSets) {
    List<String> awaited = Lists.map(role.get("dependencies").items(), Field::text);
    Set<String> after = new LinkedHashSet<>();
    for (String name : awaited) {
      List<String> sets = podSets.getOrDefault(name, List.of());
      Work.spend(sets.size());
      after.addAll(sets);
    }
    return after.isEmpty()
        ? Optional.empty()
        : Optional.of(
            StartOrder.after(
                after,
                role.get("dependencies").path(),
                "role %s is created only once %s is ready"
                    .formatted(role.get("name").text(), String.join(" and ", awaited))));
  }

  private List<PodSet> podSetsOf(Field role) {
    String name = role.get("name").text();
    List<Field> components = role.get("customComponentsPattern").or(role).get("components").items();
    if (!components.isEmpty()) {
      return Lists.map(
          components,
          each ->
              podSet(
                  name + "-" + each.get("name").text(),
                  role,
                  each,
                  Field.ABSENT,
                  Count.of(each.get("size"), 1)));
    }
    Field source = sourceOf(role);
    Field pattern = leaderAndWorkers(role);
    Count one = new Count(1, role.get("replicas").path());
    if (pattern.isAbsent()) {
      return List.of(podSet(name, role, source, Field.ABSENT, one));
    }
    Count size = sizeOf(role);
    PodSet leader =
        podSet(
            name + "-" + Roles.LEADER,
            role,
            source,
            pattern.get("leaderTemplatePatch").or(pattern.get("patchLeaderTemplate")),
            one);
    return size.value() < 2
        ? List.of(leader)
        : List.of(
            leader,
            podSet(
                name + "-" + Roles.WORKER,
                role,
                source,
                pattern.get("workerTemplatePatch").or(pattern.get("patchWorkerTemplate")),
                new Count(size.value() - 1, size.at())));
  }

  private PodSet podSet(String name, Field role, Field source, Field lastPatch, Count count) {
    Field reference = source.get("templateRef");
    Field base =
        reference.isPresent()
            ? sharedTemplates.getOrDefault(reference.get("name").text(), Field.ABSENT)
            : source.get("template");
    List<Field> patches =
        Lists.filter(
            List.of(reference.get("patch").or(role.get("templatePatch")), lastPatch),
            Field::isPresent);
    Field template = tree.branch(base.or(lastPatch).or(source.get("template")));
    patches.forEach(patch -> tree.merge(template, patch));
    // An engine runtime adds containers and volumes from another object.
    boolean complete =
        base.isPresent()
            && role.get("engineRuntimes").items().isEmpty()
            && !Lists.any(patches, patch -> mayDelete(patch.node()));
    return PodSet.of(name, role, template, count)
        .withReplicas(replicasOf(role))
        .withUse(complete ? PodSet.Use.MAKES_PODS : PodSet.Use.FRAGMENT);
  }

  /** The merge follows neither directives nor nulls and empty lists. */
  private static boolean mayDelete(JsonNode patch) {
    Work.spend(1);
    return patch.isNull()
        || (patch.isArray() && patch.isEmpty())
        || patch.properties().stream().anyMatch(member -> member.getKey().startsWith("$"))
        || patch.valueStream().anyMatch(RoleReader::mayDelete);
  }
}
