package io.podmuster.rules.gang;

import io.podmuster.kube.Keys;
import io.podmuster.model.GangFlag;
import io.podmuster.model.Level;
import io.podmuster.model.StartOrder;
import io.podmuster.rules.Accelerators;

/** How to have a workload create all of a gang's pods at once. */
final class Remedies {
  private Remedies() {}

  /**
   * @param podmuster whether Podmuster makes the group, and so can make one for each role instead
   */
  static String forStartOrder(GangFacts plan, StartOrder order, boolean podmuster) {
    if (order.after().isEmpty()) {
      return order.remedy();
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
  static boolean mayRolesStartApart(GangFacts plan) {
    return plan.workload().members().stream()
            .filter(
                set ->
                    set.total() > 0 && Accelerators.of(set.template(), plan.subject()).isPresent())
            .limit(2)
            .count()
        < 2;
  }
}
