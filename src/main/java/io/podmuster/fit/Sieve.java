package io.podmuster.fit;

import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** Narrows the nodes for one pod, demand by demand, and remembers the one that removes the last. */
final class Sieve {
  /** What a message says of the demand that left no node. */
  @FunctionalInterface
  interface Wording {
    /**
     * @param which a clause to put after "node", or nothing if all nodes were still left
     * @param left the nodes before this demand
     */
    Misfit of(String which, BitSet left);
  }

  private final Nodes nodes;
  private final BitSet left;
  private final Set<String> narrowedBy = new LinkedHashSet<>();
  private Optional<Misfit> misfit = Optional.empty();

  Sieve(Nodes nodes) {
    this.nodes = nodes;
    this.left = nodes.all();
  }

  /**
   * @param demand a noun to put after "meets its"
   */
  void keep(BitSet passing, String demand, Wording wording) {
    nodes.spendOnPass();
    if (misfit.isEmpty() && !left.intersects(passing)) {
      String which =
          narrowedBy.isEmpty()
              ? ""
              : " that meets its %s (%d of %d)"
                  .formatted(
                      String.join(" and its ", narrowedBy), left.cardinality(), nodes.size());
      misfit = Optional.of(wording.of(which, left));
    }
    int before = left.cardinality();
    left.and(passing);
    if (left.cardinality() < before) {
      narrowedBy.add(demand);
    }
  }

  BitSet left() {
    return left;
  }

  Optional<Misfit> misfit() {
    return misfit;
  }
}
