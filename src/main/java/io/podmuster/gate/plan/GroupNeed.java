package io.podmuster.gate.plan;

import io.podmuster.kube.Resources;
import io.podmuster.model.Gang;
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
public record GroupNeed(
    Gang gang, Map<String, Long> due, long minimum, Resources resources, StartRecord startRecord) {
  /**
   * For a scheduler that cannot tell roles apart. Once started, optional pods hold back no repair.
   */
  public long minimumByCount() {
    return startRecord.started() ? minimum : gang.minimumByCount(minimum);
  }

  GroupNeed withoutResources() {
    return new GroupNeed(gang, due, minimum, Resources.NONE, startRecord);
  }
}
