package io.podmuster.admission;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import java.util.Map;
import java.util.Optional;

/** Turns a write to the scale subresource into the update of the parent that it stands for. */
final class Scaling {
  private static final Map<Kind, String> SIZE_POINTERS =
      Map.of(
          Kinds.LEADER_WORKER_SET, "/spec/replicas",
          Kinds.DEPLOYMENT, "/spec/replicas",
          Kinds.STATEFUL_SET, "/spec/replicas",
          Kinds.MINI_CLUSTER, "/spec/size",
          Kinds.PYTORCH_JOB, "/spec/pytorchReplicaSpecs/Worker/replicas");

  private Scaling() {}

  static Optional<Kind> parentKind(Review review) {
    return Kinds.ofResource(review.resourceGroup(), review.resource())
        .filter(SIZE_POINTERS::containsKey);
  }

  /** A Scale leaves out a size of 0. */
  static long size(JsonNode scale) {
    return Field.of(scale).get("spec", "replicas").numberOr(0);
  }

  static Field resized(Kind kind, Field parent, JsonNode scale) {
    JsonPointer size = JsonPointer.compile(SIZE_POINTERS.get(kind));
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
