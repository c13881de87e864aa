package io.podmuster.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Defaults;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Registry;

/**
 * Gives an object from a file the form that it has by the time a webhook sees it, as far as that
 * bears on scheduling.
 */
final class AsSubmitted {
  private AsSubmitted() {}

  static void complete(Kind kind, ObjectNode object, String namespace, Registry registry) {
    dropNulls(object);
    if (object.get("metadata") instanceof ObjectNode metadata) {
      if (kind.namespaced() && Meta.namespace(Field.of(object)).isEmpty()) {
        metadata.put("namespace", namespace);
      }
      if (kind.equals(Kinds.NAMESPACE)) {
        Defaults.mappingAt(metadata, "labels")
            .ifPresent(
                labels ->
                    labels.put("kubernetes.io/metadata.name", metadata.path("name").asText()));
      }
    }
    registry.findDefinition(kind).ifPresent(definition -> definition.fillDefaults(object));
  }

  private static void dropNulls(JsonNode node) {
    if (node instanceof ObjectNode object) {
      object.removeNulls();
    }
    node.forEach(AsSubmitted::dropNulls);
  }
}
