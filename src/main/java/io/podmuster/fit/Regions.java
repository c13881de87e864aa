package io.podmuster.fit;

/**
 * A division of the nodes, of which one part must hold all the pods: the whole cluster, the domains
 * of a label, or each node.
 */
final class Regions {
  private final Nodes nodes;
  private final int[] regionOf;
  private final int count;

  private Regions(Nodes nodes, int[] regionOf, int count) {
    this.nodes = nodes;
    this.regionOf = regionOf;
    this.count = count;
  }

  static Regions whole(Nodes nodes) {
    return new Regions(nodes, new int[nodes.size()], 1);
  }

  static Regions of(Column<String> label, Nodes nodes) {
    return new Regions(nodes, label.codes(nodes.size()), label.values().size());
  }

  int count() {
    return count;
  }

  /** The sum in each region of amounts by node. */
  long[] sums(long[] byNode) {
    nodes.spendOnPass();
    long[] sums = new long[count];
    for (int node = 0; node < byNode.length; node++) {
      if (regionOf[node] != Column.NO_VALUE) {
        sums[regionOf[node]] = Amounts.plus(sums[regionOf[node]], byNode[node]);
      }
    }
    return sums;
  }

  /**
   * The same, where each domain of a label holds at most so many. Nodes without the label have no
   * such limit.
   */
  long[] sums(long[] byNode, Column<String> label, long most) {
    int[] domainOf = label.codes(nodes.size());
    long[] capped = byNode.clone();
    long[] used = new long[label.values().size()];
    int[] usedIn = new int[used.length];
    for (int node = 0; node < capped.length; node++) {
      int domain = domainOf[node];
      if (domain != Column.NO_VALUE && capped[node] > 0) {
        // A domain that spans regions gets its allowance again in each, which only raises the
        // bound.
        long before = usedIn[domain] == regionOf[node] ? used[domain] : 0;
        capped[node] = Math.min(capped[node], most - before);
        used[domain] = before + capped[node];
        usedIn[domain] = regionOf[node];
      }
    }
    return sums(capped);
  }
}
