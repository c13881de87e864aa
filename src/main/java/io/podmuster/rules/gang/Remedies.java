package io.podmuster.rules.gang;

import io.podmuster.gang.Level;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Accelerators;
import io.podmuster.workload.StartOrder;
import io.podmuster.workload.Workload;

/** How to have a workload create all of a gang's pods at once. */
final class Remedies {
  private Remedies() {}

  /**
   * @param podmuster whether Podmuster makes the group, and so can make one for each role instead
   */
  static String forStartOrder(Plan plan, StartOrder order, boolean podmuster) {
    Workload workload = plan.workload();
    if (workload.hasShape(Kinds.DEPLOYMENT)) {
      return "Use the Recreate strategy, or set maxSurge to 100% if the cluster has room for both revisions.";
    }
    if (workload.hasShape(Kinds.STATEFUL_SET)) {
      return "Set podManagementPolicy to Parallel.";
    }
    if (order.after().isEmpty()) {
      return "Remove the exclusive topology.";
    }
    // A job that waits for another's end needs its output.
    String reorder =
        order.waitsForRunningPods()
            ? "Drop the start order, so that all pods start together."
            : "Let every role that runs beside this one depend on the same completed jobs.";
    String orDrop = order.waitsForRunningPods() ? ", or drop the start order" : "";
    if (!podmuster) {
      return plan.flag().filter(GangFlag::isDeclared).isPresent()
          ? reorder
          : "Use the label %s: %s in place of this group, so that each wave is a gang of its own%s."
              .formatted(Keys.GANG, mayRolesStartApart(plan) ? Level.ROLE : Level.WORKLOAD, orDrop);
    }
    return mayRolesStartApart(plan)
        ? "Set %s to \"role\", so that each role is a gang of its own%s."
            .formatted(Keys.GANG, orDrop)
        : reorder;
  }

  /** Not where one role could then hold its accelerators while another finds none. */
  static boolean mayRolesStartApart(Plan plan) {
    return plan.workload().members().stream()
            .filter(
                set ->
                    set.total() > 0 && Accelerators.of(set.template(), plan.subject()).isPresent())
            .limit(2)
            .count()
        < 2;
  }
}
