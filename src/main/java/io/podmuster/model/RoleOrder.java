package io.podmuster.model;

import io.podmuster.json.Work;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which roles of a workload wait for which, read once for all its groups. */
final class RoleOrder {
  private static final int STEPS_PER_LINK = 20;

  private final Map<String, List<String>> dependants = new HashMap<>();

  /** Each role after all that it waits for. One on a cycle, or behind one, has no place. */
  private final Map<String, Integer> places = new HashMap<>();

  RoleOrder(Workload workload) {
    Map<String, Integer> awaited = new HashMap<>();
    for (PodSet set : workload.podSets()) {
      Work.spend(1);
      for (String role : set.order().map(StartOrder::after).orElse(Set.of())) {
        Work.spend(STEPS_PER_LINK);
        dependants.computeIfAbsent(role, unused -> new ArrayList<>()).add(set.role());
        awaited.merge(set.role(), 1, Integer::sum);
      }
    }
    Deque<String> free = new ArrayDeque<>(dependants.keySet());
    free.removeIf(awaited::containsKey);
    while (!free.isEmpty()) {
      String role = free.remove();
      places.put(role, places.size());
      for (String next : dependants.getOrDefault(role, List.of())) {
        if (awaited.merge(next, -1, Integer::sum) == 0) {
          free.add(next);
        }
      }
    }
  }

  /** The roles among these sets that wait, directly or through others, for pods of the sets. */
  Set<String> among(List<PodSet> sets) {
    if (dependants.isEmpty()) {
      return Set.of();
    }
    Deque<String> open = new ArrayDeque<>();
    int last = -1;
    for (PodSet set : sets) {
      if (set.order().filter(order -> !order.after().isEmpty()).isPresent()) {
        last = Math.max(last, placeOf(set.role()));
      }
      if (set.count().value() > 0) {
        open.add(set.role());
      }
    }
    Set<String> waiting = new HashSet<>();
    while (!open.isEmpty()) {
      String role = open.remove();
      // Nothing beyond the last of the sets leads back to them, so a group of one role ends here.
      if (placeOf(role) <= last) {
        for (String next : dependants.getOrDefault(role, List.of())) {
          Work.spend(STEPS_PER_LINK);
          if (waiting.add(next)) {
            open.add(next);
          }
        }
      }
    }
    return waiting;
  }

  private int placeOf(String role) {
    return places.getOrDefault(role, Integer.MAX_VALUE);
  }
}
