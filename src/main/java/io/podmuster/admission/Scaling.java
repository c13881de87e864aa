package io.podmuster.admission;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Lists;
import io.podmuster.model.Registry;
import io.podmuster.model.WorkloadKind;
import java.util.Optional;

/** Turns a write to the scale subresource into the update of the parent that it stands for. */
final class Scaling {
  private Scaling() {}

  static Optional<WorkloadKind> parentKind(Review review, Registry registry) {
    return Lists.first(
        registry.all(WorkloadKind.class),
        kind ->
            kind.scalePath().isPresent()
                && kind.api().group().equals(review.resourceGroup())
                && kind.api().plural().equals(review.resource()));
  }

  /** A Scale leaves out a size of 0. */
  static long size(JsonNode scale) {
    return Field.of(scale).get("spec", "replicas").numberOr(0);
  }

  static Field resized(WorkloadKind kind, Field parent, JsonNode scale) {
    JsonPointer size = kind.scalePath().orElseThrow();
    return Field.of(with(parent.node(), size, size(scale)));
  }

  /** Copies only the objects on the way, since the parent may be large. */
  private static JsonNode with(JsonNode node, JsonPointer place, long size) {
    String member = place.getMatchingProperty();
    if (!(node instanceof ObjectNode object) || (!place.tail().matches() && !node.has(member))) {
      return node;
    }
    ObjectNode copy = Json.object().setAll(object);
    return place.tail().matches()
        ? copy.put(member, size)
        : copy.set(member, with(object.get(member), place.tail(), size));
  }
}
