package io.podmuster.kinds.flux;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import io.podmuster.json.Field;
import io.podmuster.json.JsonPatch;
import io.podmuster.kube.Kind;
import io.podmuster.stamp.Mutation;
import io.podmuster.stamp.Mutator;

/**
 * Spells out what the Flux operator assumes. {@code minSize} is left alone: {@code size} would
 * forbid shrinking, and 1 would lower the quorum.
 */
public final class MiniClusterDefaults implements Mutator {
  @Override
  public Kind kind() {
    return Flux.MINI_CLUSTER;
  }

  @Override
  public void mutate(Mutation mutation) {
    Field spec = mutation.object().get("spec");
    Field containers = spec.get("containers");
    if (!mutation.isCreate() || containers.items().isEmpty()) {
      return;
    }
    fillBound(mutation.patch(), spec.get("maxSize"), spec.get("size").numberOr(1));
    if (containers.items().size() == 1) {
      mutation.patch().set(containers.item(0).get("runFlux").path(), BooleanNode.TRUE);
    }
  }

  /** A bound of 0 counts as absent. A size that cannot be stored is left for validation to name. */
  static void fillBound(JsonPatch patch, Field bound, long value) {
    if ((bound.isAbsent() || bound.numberOr(-1) == 0) && value >= 1 && value <= Integer.MAX_VALUE) {
      patch.set(bound.path(), LongNode.valueOf(value));
    }
  }
}
