package io.podmuster.workload;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Kinds;
import java.math.RoundingMode;
import java.util.Optional;

/**
 * The steps in which a Deployment replaces its pods, as numbers of pods.
 *
 * @param at the Deployment's strategy
 */
public record RollingUpdate(long surge, long unavailable, FieldPath at) {
  private static final long DEFAULT_PERCENT = 25;

  /** Empty under the Recreate strategy, and for anything but a Deployment. */
  public static Optional<RollingUpdate> of(Field deployment) {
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
  public long placedTogether() {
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
            + " new pods at a time");
  }

  private static long resolve(Field bound, long replicas, RoundingMode rounding) {
    long resolved =
        IntOrPercent.resolve(bound, replicas, rounding)
            .orElse(IntOrPercent.percentOf(DEFAULT_PERCENT, replicas, rounding));
    return Math.min(resolved, replicas);
  }
}
