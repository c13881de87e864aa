package io.podmuster.schedulers.volcano;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.gate.plan.GroupPlan;
import io.podmuster.gate.plan.GroupValues;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Lists;
import io.podmuster.model.OwnerChain;
import io.podmuster.model.Topology;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What pods and their owners ask of Volcano, which reads it from the PodGroup. Its controller
 * copies these keys to the groups that it makes (pg_controller_handler.go, buildPodGroupFromPod;
 * 1.16).
 */
final class VolcanoRequests {
  private static final String PREFIX = "volcano.sh/";
  private static final String BUDGET = PREFIX + "jdb-";
  private static final String TIER = "highestTierAllowed";
  static final String TIER_NAME = "highestTierName";
  private static final List<String> LABELS =
      List.of(PREFIX + "preemptable", PREFIX + "cooldown-time");
  private static final List<String> ANNOTATIONS =
      Lists.concat(
          LABELS,
          List.of(PREFIX + "revocable-zone", BUDGET + "min-available", BUDGET + "max-unavailable"));

  private VolcanoRequests() {}

  static void copy(GroupPlan plan, GroupValues values) {
    List<Field> pods = plan.pods();
    ANNOTATIONS.forEach(values.annotations::putNull);
    OwnerChain owners = plan.reference().owners();
    // The nearer owner has the last word.
    for (Field owner : List.of(owners.top(), owners.runner(), owners.nearest())) {
      owner.get("metadata", "annotations").entries().entrySet().stream()
          .filter(entry -> entry.getKey().startsWith(PREFIX))
          .forEach(entry -> values.annotations.put(entry.getKey(), entry.getValue().text()));
    }
    for (String key : ANNOTATIONS) {
      // Volcano reads a disruption budget only from the group, so the first role's holds.
      (key.startsWith(BUDGET)
              ? stated(pods, pod -> pod.annotation(key)).stream().findFirst()
              : agreed(pods, pod -> pod.annotation(key)))
          .ifPresent(value -> values.annotations.put(key, value));
    }
    for (String key : LABELS) {
      values.labels.put(key, agreed(pods, pod -> pod.label(key)).orElse(null));
    }
  }

  /** Where roles disagree, Volcano is left to read each pod's own value. */
  private static Optional<String> agreed(List<Field> pods, Function<Field, Field> key) {
    List<String> stated = stated(pods, key);
    return stated.size() == 1 ? Optional.of(stated.get(0)) : Optional.empty();
  }

  private static List<String> stated(List<Field> pods, Function<Field, Field> key) {
    return pods.stream().map(key).filter(Field::isPresent).map(Field::text).distinct().toList();
  }

  /** The topology that every role with pods asks for; else empty, and each role keeps its own. */
  static ObjectNode commonTopology(GroupPlan plan) {
    List<ObjectNode> asked =
        plan.gang().parts().stream()
            .filter(part -> part.pods() > 0)
            .map(part -> topology(part.podSet().template()))
            .distinct()
            .toList();
    return asked.size() == 1 ? asked.get(0) : Json.object();
  }

  /**
   * Placed pods may lie further apart than a new hard topology allows, and Volcano would then place
   * no replacement. So it becomes hard, or tighter, only while none of its pods has a node.
   */
  static JsonNode attainable(ObjectNode wanted, Field stored, long placed) {
    boolean keptAlready =
        stored.get("mode").is("hard")
            && stored.get(TIER_NAME).text().equals(wanted.path(TIER_NAME).asText())
            && stored.get(TIER).numberOr(Long.MAX_VALUE)
                <= wanted.path(TIER).asLong(Long.MAX_VALUE);
    if (placed == 0 || keptAlready || !wanted.path("mode").asText().equals("hard")) {
      return wanted;
    }
    return stored.isPresent() ? stored.node() : Json.object().put("mode", "soft");
  }

  /**
   * Empty if the pod asks for none. Volcano's own keys win over Podmuster's, and as in Volcano, an
   * unknown mode is hard.
   */
  static ObjectNode topology(Field pod) {
    Field mode = pod.annotation(PREFIX + "network-topology-mode");
    Field tier = pod.annotation(PREFIX + "network-topology-highest-tier");
    ObjectNode topology = Json.object();
    if (mode.isPresent() || tier.isPresent()) {
      topology.put("mode", mode.text().equalsIgnoreCase("soft") ? "soft" : "hard");
      tier.numberInText().stream()
          .filter(number -> number >= 0)
          .forEach(number -> topology.put(TIER, number));
      return topology;
    }
    // Volcano's label discovery names each tier after its node label. Its soft mode takes no tier.
    Topology asked = Topology.of(pod);
    if (!asked.required().isEmpty()) {
      topology.put("mode", "hard").put(TIER_NAME, asked.required());
    } else if (!asked.preferred().isEmpty()) {
      topology.put("mode", "soft");
    }
    return topology;
  }
}
