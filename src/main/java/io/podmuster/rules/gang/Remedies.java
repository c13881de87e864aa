package io.podmuster.rules.gang;

import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.workload.StartOrder;
import io.podmuster.workload.Workload;

/** How to have a workload create all of a gang's pods at once. */
final class Remedies {
  private Remedies() {}

  /**
   * @param podmuster whether Podmuster makes the group, and so can make one for each role instead
   */
  static String forStartOrder(Workload workload, StartOrder order, boolean podmuster) {
    if (workload.hasShape(Kinds.DEPLOYMENT)) {
      return "Set maxSurge to 100%, or use the Recreate strategy.";
    }
    if (workload.hasShape(Kinds.STATEFUL_SET)) {
      return "Set podManagementPolicy to Parallel.";
    }
    if (order.after().isEmpty()) {
      return "Remove the exclusive topology.";
    }
    String byRole =
        podmuster
            ? "Set %s to \"role\"".formatted(Keys.GANG)
            : "Use the label %s: role in place of this group".formatted(Keys.GANG);
    return byRole + ", so that each role is a gang of its own, or drop the start order.";
  }
}
