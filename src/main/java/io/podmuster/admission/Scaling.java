package io.podmuster.admission;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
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
    JsonNode copy = parent.node().deepCopy();
    if (copy.at(size.head()) instanceof ObjectNode holder) {
      holder.put(size.last().getMatchingProperty(), size(scale));
    }
    return Field.of(copy);
  }
}
