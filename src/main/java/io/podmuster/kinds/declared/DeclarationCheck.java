package io.podmuster.kinds.declared;

import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Names;
import io.podmuster.settings.KindDeclaration;
import io.podmuster.settings.SettingsException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** Refuses a declaration that could not work, and names its key. */
final class DeclarationCheck {
  private static final Pattern KIND = Pattern.compile("[A-Z][A-Za-z0-9]*");

  private final FieldPath at;

  DeclarationCheck(FieldPath at) {
    this.at = at;
  }

  void run(KindDeclaration kind) {
    require(
        kind.group().contains(".") && Names.isDnsSubdomain(kind.group()),
        "group",
        "must be an API group, such as kubeflow.org");
    require(Names.isDns1035Label(kind.version()), "version", "must be an API version, such as v1");
    require(
        KIND.matcher(kind.kind()).matches(), "kind", "must be the name of a kind, such as TFJob");
    require(
        Names.isDns1035Label(kind.plural()),
        "plural",
        "must be the name of the resource, such as tfjobs");
    paths(
        Map.of(
            "replicas",
            kind.replicas(),
            "minimum",
            kind.minimum(),
            "scheduler",
            kind.scheduler(),
            "priorityClass",
            kind.priorityClass(),
            "queue",
            kind.queue(),
            "suspend",
            kind.suspend(),
            "finished.phase",
            kind.finished().phase(),
            "ownGroup.when",
            kind.ownGroup().when()));
    require(
        kind.finished().phase().isEmpty() == kind.finished().values().isEmpty(),
        "finished",
        "needs both phase and values");
    require(
        kind.ownGroup().when().isEmpty() || !kind.ownGroup().scheduler().isEmpty(),
        "ownGroup.scheduler",
        "is needed with ownGroup.when");
    each("podSets", kind.podSets(), DeclarationCheck::podSets);
    each("names", kind.names(), DeclarationCheck::name);
    each("embeds", kind.embeds(), DeclarationCheck::embedded);
    if (!kind.podSets().isEmpty()) {
      labels(kind);
      fixedRoles(kind.podSets());
    }
  }

  private void fixedRoles(List<KindDeclaration.PodSets> all) {
    boolean allFixed = Lists.all(all, sets -> sets.each().isEmpty());
    Set<String> earlier = new HashSet<>();
    each(
        "podSets",
        all,
        (check, sets) -> {
          check.require(
              !allFixed
                  || earlier.containsAll(Lists.map(sets.afterRoles(), DeclaredAdapter::roleNamed)),
              "afterRoles",
              "must name roles that are declared above this one");
          check.require(
              sets.role().isEmpty() || earlier.add(sets.role()),
              "role",
              "is an earlier entry's too");
        });
  }

  private void podSets(KindDeclaration.PodSets sets) {
    paths(
        Map.of(
            "at",
            sets.at(),
            "each",
            sets.each(),
            "name",
            sets.name(),
            "template",
            sets.template(),
            "podSpec",
            sets.podSpec(),
            "metadata",
            sets.metadata(),
            "count",
            sets.count(),
            "replicas",
            sets.replicas(),
            "minimum",
            sets.minimum(),
            "after",
            sets.after()));
    require(Lists.all(sets.times(), Paths::isValid), "times", "must be a list of dotted paths");
    require(
        sets.at().isEmpty() != sets.each().isEmpty(),
        "each",
        "or else at must say where the roles are, and not both");
    require(
        sets.at().isEmpty() ? sets.role().isEmpty() : Names.isDnsLabel(sets.role()),
        "role",
        "goes with at, and must be a lower-case name such as worker");
    require(
        sets.template().isEmpty() != sets.podSpec().isEmpty(),
        "template",
        "or else podSpec must say where the pods are described, and not both");
    require(
        sets.metadata().isEmpty() || !sets.podSpec().isEmpty(), "metadata", "goes with podSpec");
    require(sets.defaultCount() >= 0, "defaultCount", "must be 0 or more");
  }

  private void name(KindDeclaration.DerivedName name) {
    require(
        name.suffix().replaceAll("\\{(role|replica|index)}", "a").matches("[a-z0-9.-]+"),
        "suffix",
        "must be a part of a name, with {role}, {replica} or {index} in it where they belong");
    require(name.limit() >= 1, "limit", "must be 1 or more");
  }

  private void embedded(KindDeclaration.Embedded embedded) {
    paths(Map.of("each", embedded.each(), "at", embedded.at()));
    require(
        !embedded.at().isEmpty() && !(embedded.at().equals(".") && embedded.each().matches("\\.?")),
        "at",
        "must say where the object is");
  }

  /** A pod's group must follow from the pod alone. */
  private void labels(KindDeclaration kind) {
    KindDeclaration.PodLabels pods = kind.pods();
    new TreeMap<>(
            Map.of(
                "owner",
                pods.owner(),
                "role",
                pods.role(),
                "replica",
                pods.replica(),
                "index",
                pods.index(),
                "attempt",
                pods.attempt()))
        .forEach(
            (key, label) ->
                require(
                    label.isEmpty() || Names.isQualifiedName(label),
                    "pods." + key,
                    "must be the key of a label"));
    require(
        !pods.role().isEmpty() || DeclaredKinds.hasOneRole(kind),
        "pods.role",
        "must name the label that holds a pod's role, since there may be several");
    require(
        pods.owner().isEmpty() == kind.children().isEmpty(),
        "pods.owner",
        "goes with children: it names the label by which their pods show the workload");
    boolean rolesHaveReplicas = Lists.any(kind.podSets(), sets -> !sets.replicas().isEmpty());
    require(
        kind.replicas().isEmpty() || !rolesHaveReplicas,
        "replicas",
        "cannot be set both here and in podSets");
    require(
        pods.replica().isEmpty() == (kind.replicas().isEmpty() && !rolesHaveReplicas),
        "pods.replica",
        "goes with replicas: it names the label that holds a pod's replica");
  }

  private <T> void each(String key, List<T> items, BiConsumer<DeclarationCheck, T> check) {
    for (int i = 0; i < items.size(); i++) {
      check.accept(new DeclarationCheck(at.field(key).index(i)), items.get(i));
    }
  }

  private void paths(Map<String, String> byKey) {
    new TreeMap<>(byKey)
        .forEach(
            (key, path) ->
                require(
                    Paths.isValid(path),
                    key,
                    "must be a dotted path such as spec.replicas, not " + TextNode.valueOf(path)));
  }

  void require(boolean holds, String key, String problem) {
    if (!holds) {
      throw new SettingsException(at.field(key) + ": " + problem);
    }
  }
}
