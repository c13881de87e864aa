package io.podmuster.offload;

import java.util.HashMap;
import java.util.Map;

/** A number of places, of which no one holder gets all. */
final class Slots {
  private final int total;
  private final int perHolder;
  private final Map<String, Integer> held = new HashMap<>();
  private int taken;

  Slots(int total, int perHolder) {
    this.total = total;
    this.perHolder = perHolder;
  }

  synchronized boolean take(String holder) {
    if (taken >= total || held.getOrDefault(holder, 0) >= perHolder) {
      return false;
    }
    held.merge(holder, 1, Integer::sum);
    taken++;
    return true;
  }

  synchronized void release(String holder) {
    held.computeIfPresent(holder, (unused, count) -> count == 1 ? null : count - 1);
    taken--;
  }
}
