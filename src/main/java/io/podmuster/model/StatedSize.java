package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.KueueKeys;

/** Reads the size that a pod without a workload states for its group. */
public final class StatedSize {
  private StatedSize() {}

  /** The field that says how many pods must start together: Podmuster's own, else Kueue's count. */
  public static Field minimum(Field pod) {
    return pod.annotation(Keys.MIN_COUNT).or(pod.annotation(KueueKeys.POD_GROUP_TOTAL_COUNT));
  }

  /**
   * The field that says how many pods there are in all. Kueue's count is exact, so it comes first.
   */
  public static Field total(Field pod) {
    return pod.annotation(KueueKeys.POD_GROUP_TOTAL_COUNT).or(pod.annotation(Keys.MIN_COUNT));
  }

  /**
   * The number in such a field, read as Kueue reads it; 0 unless it is from 1 to what an int32
   * holds.
   */
  public static long of(Field stated) {
    long pods = stated.numberInText().orElse(0);
    return pods >= 1 && pods <= Integer.MAX_VALUE ? pods : 0;
  }
}
