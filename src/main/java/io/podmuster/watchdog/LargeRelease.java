package io.podmuster.watchdog;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Pods;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.NullMarked;

/**
 * Tells when hundreds of a namespace's gates are being lifted. A report on those pods would take
 * CPU from their release, and be out of date when it ends. For one thread.
 */
@NullMarked
final class LargeRelease {
  private static final int FEWEST_PODS = 200;
  private static final Duration LONGEST_GAP = Duration.ofSeconds(2);

  /** A namespace in which releases never pause is reported on all the same. */
  private static final Duration LONGEST = Duration.ofMinutes(2);

  private Instant first = Instant.MIN;
  private Instant last = Instant.MIN;
  private long pods;

  static boolean isLift(Field before, Field after) {
    return after.isPresent()
        && Pods.hasGate(before, Keys.POD_GROUP_GATE)
        && !Pods.hasGate(after, Keys.POD_GROUP_GATE);
  }

  void lifted(Instant now) {
    if (hasPaused(now)) {
      first = now;
      pods = 0;
    }
    last = now;
    pods++;
  }

  boolean isUnderWay(Instant now) {
    return pods >= FEWEST_PODS && !hasPaused(now) && now.isBefore(first.plus(LONGEST));
  }

  private boolean hasPaused(Instant now) {
    return now.isAfter(last.plus(LONGEST_GAP));
  }
}
