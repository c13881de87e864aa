package io.podmuster.gate;

import io.podmuster.gang.Gang;
import io.podmuster.kube.Resources;
import java.util.Map;

/**
 * The live members that must have a node together now. Each provider turns this into the numbers
 * that its scheduler counts.
 *
 * @param gang with the pods that may count now as its first wave, and a real pod for each template
 *     that has one
 * @param due the pods of each role that exist or are being made, those of a waiting scale-up
 *     included
 * @param minimum 0 for bare pods of which none states a size
 * @param resources what the minimum requests
 */
record Need(
    Gang gang, Map<String, Long> due, long minimum, Resources resources, Baseline baseline) {
  /**
   * For a scheduler that cannot tell roles apart. Once started, optional pods hold back no repair.
   */
  long minimumByCount() {
    return baseline.started() ? minimum : gang.minimumByCount(minimum);
  }

  Need withoutResources() {
    return new Need(gang, due, minimum, Resources.NONE, baseline);
  }
}
