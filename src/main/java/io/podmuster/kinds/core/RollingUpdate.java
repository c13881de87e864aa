package io.podmuster.kinds.core;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Count;
import io.podmuster.model.IntOrPercent;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.StartOrder;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.StatedGang;
import java.math.RoundingMode;
import java.util.Optional;

/**
 * The steps in which a Deployment replaces its pods, as numbers of pods.
 *
 * @param at the Deployment's strategy
 */
record RollingUpdate(long surge, long unavailable, FieldPath at) {
  private static final long DEFAULT_PERCENT = 25;

  /** Empty under the Recreate strategy, and for anything but a Deployment. */
  static Optional<RollingUpdate> of(Field deployment) {
    Field strategy = deployment.get("spec", "strategy");
    if (!Kinds.DEPLOYMENT.describes(deployment) || strategy.get("type").is("Recreate")) {
      return Optional.empty();
    }
    long replicas = Count.of(deployment.get("spec", "replicas"), 1).value();
    Field rolling = strategy.get("rollingUpdate");
    return Optional.of(
        new RollingUpdate(
            resolve(rolling.get("maxSurge"), replicas, RoundingMode.UP),
            resolve(rolling.get("maxUnavailable"), replicas, RoundingMode.DOWN),
            strategy.path()));
  }

  /** How many new pods are sure to find room together, in the place of old ones. At least 1. */
  long placedTogether() {
    return Math.max(1, unavailable);
  }

  StartOrder order() {
    // When both round to 0, the Deployment controller takes one pod down all the same.
    long atOnce = Math.max(1, surge + unavailable);
    return StartOrder.limitedTo(
            atOnce,
            at,
            "a rolling update creates only maxSurge + maxUnavailable = "
                + atOnce
                + " new pods at a time",
            "Use the Recreate strategy, or set maxSurge to 100% if the cluster has room for both revisions.")
        .inRollouts();
  }

  /** Warns of a gang that is larger than a step. */
  static void checkSteps(GangFacts facts, Report report) {
    for (StatedGang gang : facts.gangs(OperatorGang.Source.PODMUSTER)) {
      of(facts.workload().object())
          .filter(rolling -> gang.isCountable() && gang.needsMoreThan(rolling.placedTogether()))
          .ifPresent(
              rolling ->
                  report.add(
                      rolling.at(),
                      "%s starts whole at first, but a rolling update will start its new pods %s, since only the old pods that it removes are sure to make room."
                          .formatted(
                              gang.title(),
                              gang.explicit() && rolling.placedTogether() > 1
                                  ? rolling.placedTogether() + " at a time"
                                  : "one by one"),
                      "If pods of one revision cannot run without each other, use the Recreate strategy."));
    }
  }

  private static long resolve(Field bound, long replicas, RoundingMode rounding) {
    long resolved =
        IntOrPercent.resolve(bound, replicas, rounding)
            .orElse(IntOrPercent.percentOf(DEFAULT_PERCENT, replicas, rounding));
    return Math.min(resolved, replicas);
  }
}
