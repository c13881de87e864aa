package io.podmuster.rules;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.kube.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks the names by which the parts of a workload wait for each other. */
public final class AwaitedNames {
  private AwaitedNames() {}

  /**
   * @param awaited for each part, the fields that name those that it waits for
   * @param noun what the parts are called
   * @param outcome ends each message, such as ", so nothing starts."
   */
  public static void check(
      Map<String, List<Field>> awaited, String noun, String outcome, Report report) {
    Map<String, List<String>> dependants = new HashMap<>();
    Map<String, Integer> open = new LinkedHashMap<>();
    awaited.forEach(
        (part, names) -> {
          for (Field name : names) {
            Work.spend(10);
            if (awaited.containsKey(name.text())) {
              dependants.computeIfAbsent(name.text(), unused -> new ArrayList<>()).add(part);
              open.merge(part, 1, Integer::sum);
            } else {
              report.add(
                  name,
                  "There is no %s \"%s\" to wait for%s".formatted(noun, name.text(), outcome),
                  NearNames.didYouMean(name.text(), awaited.keySet())
                      + "Name a %s of this workload.".formatted(noun));
            }
          }
        });
    Deque<String> free = new ArrayDeque<>(awaited.keySet());
    free.removeIf(open::containsKey);
    while (!free.isEmpty()) {
      for (String next : dependants.getOrDefault(free.remove(), List.of())) {
        if (open.merge(next, -1, Integer::sum) == 0) {
          open.remove(next);
          free.add(next);
        }
      }
    }
    open.keySet().stream()
        .findFirst()
        .ifPresent(
            part ->
                report.add(
                    Lists.first(
                            awaited.getOrDefault(part, List.of()),
                            name -> open.containsKey(name.text()))
                        .orElseThrow(),
                    "The dependencies of %s \"%s\" lead into a cycle%s"
                        .formatted(noun, part, outcome),
                    "Remove one dependency of the cycle."));
  }
}
