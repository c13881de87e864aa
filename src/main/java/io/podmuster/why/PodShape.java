package io.podmuster.why;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.model.Count;
import io.podmuster.model.PodSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Pods of one group that ask the same of a node.
 *
 * @param set as the fit engine takes them, with one pod as the template
 * @param placed how many of them have a node
 */
record PodShape(PodSet set, long placed, long waiting) {
  private static final List<String> PLACEMENT =
      List.of(
          "nodeSelector",
          "affinity",
          "tolerations",
          "topologySpreadConstraints",
          "hostNetwork",
          "runtimeClassName");

  static List<PodShape> of(Group group, WorkloadState snapshot) {
    Map<List<Object>, List<Field>> alike = new LinkedHashMap<>();
    // Those without a node come first, so that one of them gives the shape its name.
    for (Field pod : Lists.concat(group.unplaced(), group.placed())) {
      alike.computeIfAbsent(demands(pod, snapshot), unused -> new ArrayList<>()).add(pod);
    }
    return alike.values().stream().map(pods -> of(pods, snapshot)).toList();
  }

  static List<Object> demands(Field pod, WorkloadState snapshot) {
    return List.of(
        snapshot.roleOf(pod),
        Resources.ofPod(pod),
        Lists.map(PLACEMENT, field -> pod.get("spec", field).node()),
        Lists.map(Pods.containers(pod), container -> container.get("ports").node()));
  }

  private static PodShape of(List<Field> pods, WorkloadState snapshot) {
    Field first = pods.get(0);
    long placed = pods.stream().filter(Pods::hasNode).count();
    PodSet set =
        (snapshot.isOfCaches() ? snapshot.setOf(first) : Optional.<PodSet>empty())
            .orElseGet(
                () -> {
                  Field sample = sample(pods, snapshot.isOfCaches());
                  return PodSet.of(
                      snapshot.roleOf(first),
                      sample,
                      sample,
                      new Count(pods.size(), FieldPath.ROOT));
                });
    return new PodShape(set, placed, pods.size() - placed);
  }

  /**
   * The first pod, less what is its alone. A claim of its own must not pass for one that all share.
   */
  private static Field sample(List<Field> pods, boolean trimmed) {
    ObjectNode sample = pods.get(0).node().deepCopy();
    ObjectNode spec = sample.withObjectProperty("spec");
    for (Field other : pods) {
      for (String list : List.of("volumes", "resourceClaims")) {
        if (spec.get(list) instanceof ArrayNode own) {
          Set<JsonNode> shared =
              other.get("spec", list).node().valueStream().collect(Collectors.toSet());
          own.removeIf(entry -> !shared.contains(entry));
        }
      }
      if (sample.path("metadata").get("labels") instanceof ObjectNode labels) {
        labels.retain(
            labels
                .propertyStream()
                .filter(label -> other.label(label.getKey()).is(label.getValue().asText()))
                .map(Map.Entry::getKey)
                .toList());
      }
    }
    if (trimmed) {
      spec.putArray("tolerations").addObject().put("operator", "Exists");
    }
    return Field.of(sample);
  }

  long pods() {
    return placed + waiting;
  }

  /** "pod train-0", or "a worker pod" for a template. */
  static String nameOf(PodSet set) {
    return Kinds.POD.describes(set.template())
        ? "pod " + Meta.name(set.template())
        : "a " + set.role() + " pod";
  }
}
