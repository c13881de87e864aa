package io.podmuster.watchdog;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.NullMarked;

/** When each namespace is next reported on. For one thread. */
@NullMarked
final class ReportSchedule {
  /** A report explains no further workload after this long, but one large gang can take longer. */
  static final Duration LONGEST_REPORT = Duration.ofSeconds(1);

  /** From a change to the report on its namespace. Most gangs have started by then. */
  private static final Duration SETTLE = Duration.ofSeconds(5);

  /** Between two reports on a namespace with stuck gangs, whose cause may lie elsewhere. */
  private static final Duration AGAIN = Duration.ofSeconds(15);

  /** A report and the rest after it take this many times as long as the report alone. */
  private static final int CYCLE = 20;

  private final Map<String, Instant> due = new HashMap<>();
  private final Map<String, Instant> restingAlone = new HashMap<>();
  private Instant allRestUntil = Instant.MIN;

  void changed(String namespace, Instant now) {
    due.merge(namespace, now.plus(SETTLE), BinaryOperator.minBy(Comparator.naturalOrder()));
  }

  /** The longest overdue first. */
  List<String> ready(Instant now) {
    if (now.isBefore(allRestUntil)) {
      return List.of();
    }
    restingAlone.values().removeIf(until -> !now.isBefore(until));
    return due.entrySet().stream()
        .filter(each -> !each.getValue().isAfter(now) && !restingAlone.containsKey(each.getKey()))
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  void reported(String namespace, Instant start, Instant end, boolean isStuck) {
    if (isStuck) {
      due.put(namespace, end.plus(AGAIN));
    } else {
      due.remove(namespace);
    }
    Duration took = Duration.between(start, end);
    // One tenant's large gang must not silence the reports on the others for minutes.
    if (took.compareTo(LONGEST_REPORT) > 0) {
      restingAlone.put(namespace, start.plus(took.multipliedBy(CYCLE)));
      took = LONGEST_REPORT;
    }
    allRestUntil =
        (allRestUntil.isAfter(start) ? allRestUntil : start).plus(took.multipliedBy(CYCLE));
  }
}
