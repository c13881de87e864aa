package io.podmuster.kinds.lws;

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
    String key = pod.label(label);
    add(pod, "podAffinity", topology, List.of(expression(label, "In", key)));
    add(
        pod,
        "podAntiAffinity",
        topology,
        List.of(
            Json.object().put("key", label).put("operator", "Exists"),
            expression(label, "NotIn", key)));
  }

  /**
   * A term of the template's own on the same topology key selects other pods, and is no substitute.
   * LWS compares selectors too, in exclusiveAffinityApplied of pkg/webhooks/pod_webhook.go
   * (286acfe).
   */
  private static void add(LwsPod pod, String kind, String topology, List<ObjectNode> expressions) {
    Field terms = pod.object().get("spec", "affinity", kind, REQUIRED);
    ObjectNode wanted = term(topology, expressions);
    if (terms.items().stream().noneMatch(term -> term.node().equals(wanted))) {
      pod.patch().append(terms.path(), wanted);
    }
  }

  private static ObjectNode term(String topology, List<ObjectNode> expressions) {
    ObjectNode term = Json.object();
    term.putObject("labelSelector").putArray("matchExpressions").addAll(expressions);
    return term.put("topologyKey", topology);
  }

  private static ObjectNode expression(String label, String operator, String value) {
    ObjectNode expression = Json.object().put("key", label).put("operator", operator);
    expression.putArray("values").add(value);
    return expression;
  }
}
