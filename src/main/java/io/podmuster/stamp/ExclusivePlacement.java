package io.podmuster.stamp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import java.util.List;

/** The affinity terms that keep a group in one topology domain, and every other group out of it. */
final class ExclusivePlacement {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

  private ExclusivePlacement() {}

  /**
   * Adds the terms for the pod's value of {@code label}, if the pod has the topology annotation.
   */
  static void require(LwsPod pod, String topologyAnnotation, String label) {
    String topology = pod.annotation(topologyAnnotation).text();
    if (topology.isEmpty()) {
      return;
    }
    Field together = pod.object().get("spec", "affinity", "podAffinity", REQUIRED);
    Field apart = pod.object().get("spec", "affinity", "podAntiAffinity", REQUIRED);
    if (covers(together, topology) && covers(apart, topology)) {
      return;
    }
    String key = pod.label(label);
    pod.patch().append(together.path(), term(topology, expression(label, "In", key)));
    pod.patch()
        .append(
            apart.path(),
            term(
                topology,
                Json.object().put("key", label).put("operator", "Exists"),
                expression(label, "NotIn", key)));
  }

  private static boolean covers(Field terms, String topology) {
    return terms.items().stream().anyMatch(term -> term.get("topologyKey").is(topology));
  }

  private static ObjectNode term(String topology, ObjectNode... expressions) {
    ObjectNode term = Json.object();
    term.putObject("labelSelector").putArray("matchExpressions").addAll(List.of(expressions));
    return term.put("topologyKey", topology);
  }

  private static ObjectNode expression(String label, String operator, String value) {
    ObjectNode expression = Json.object().put("key", label).put("operator", operator);
    expression.putArray("values").add(value);
    return expression;
  }
}
