package io.podmuster.watchdog;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.podmuster.status.StuckWorkload;
import io.podmuster.why.CauseCode;
import io.podmuster.why.StuckGang;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The gauges of gangs that wait or are broken, by namespace and cause. */
final class StuckMetrics implements AutoCloseable {
  private enum Family {
    GANGS("podmuster.stuck.gangs", "Gangs that wait or are broken"),
    ACCELERATORS(
        "podmuster.stuck.accelerators", "Accelerators that such gangs hold idle or reserve"),
    SINCE("podmuster.stuck.since.timestamp.seconds", "When the oldest such gang began to wait");

    private final String meter;
    private final String description;

    Family(String meter, String description) {
      this.meter = meter;
      this.description = description;
    }
  }

  private record Series(Family family, Tags tags) {}

  /** A pod can make up resource names that match a pattern of accelerators. */
  private static final int MOST_RESOURCES = 16;

  private final Map<Family, MultiGauge> gauges = new EnumMap<>(Family.class);
  private final Map<Series, Double> values = new ConcurrentHashMap<>();
  private final Map<String, Set<Series>> byNamespace = new HashMap<>();
  private boolean closed;

  StuckMetrics(MeterRegistry meters) {
    for (Family family : Family.values()) {
      gauges.put(
          family,
          MultiGauge.builder(family.meter).description(family.description).register(meters));
    }
  }

  /** Workloads that were not examined count as waiting for an unknown cause. */
  synchronized void replace(String namespace, List<StuckWorkload> stuck, int unexamined) {
    Map<Series, Double> now = new HashMap<>();
    Set<String> resources = new HashSet<>();
    for (StuckWorkload workload : stuck) {
      Tags tags = tags(namespace, workload.cause());
      workload
          .gangs()
          .forEach(
              gang ->
                  now.merge(
                      new Series(Family.GANGS, tags.and("state", gang.state().toString())),
                      1.0,
                      Double::sum));
      now.merge(
          new Series(Family.SINCE, tags), (double) workload.since().getEpochSecond(), Math::min);
      Map.of("idle", workload.idle(), "reserved", workload.reserved())
          .forEach(
              (use, accelerators) ->
                  accelerators
                      .amounts()
                      .forEach(
                          (name, amount) -> {
                            if (resources.size() < MOST_RESOURCES) {
                              resources.add(name);
                            }
                            now.merge(
                                new Series(
                                    Family.ACCELERATORS,
                                    tags.and(
                                        "use",
                                        use,
                                        "resource",
                                        resources.contains(name) ? name : "other")),
                                amount.doubleValue(),
                                Double::sum);
                          }));
    }
    if (unexamined > 0) {
      now.merge(
          new Series(
              Family.GANGS,
              tags(namespace, CauseCode.UNKNOWN).and("state", StuckGang.State.WAITING.toString())),
          (double) unexamined,
          Double::sum);
    }
    values.putAll(now);
    Set<Series> before =
        Objects.requireNonNullElse(
            now.isEmpty()
                ? byNamespace.remove(namespace)
                : byNamespace.put(namespace, now.keySet()),
            Set.of());
    if (!before.equals(now.keySet())) {
      before.stream().filter(series -> !now.containsKey(series)).forEach(values::remove);
      publish();
    }
  }

  private static Tags tags(String namespace, CauseCode cause) {
    return Tags.of("namespace", namespace, "cause", cause.toString());
  }

  /** Adds and removes series. Those that stay read their value when they are scraped. */
  private void publish() {
    gauges.forEach(
        (family, gauge) -> {
          List<MultiGauge.Row<?>> rows = new ArrayList<>();
          values.keySet().stream()
              .filter(series -> !closed && series.family() == family)
              .forEach(
                  series ->
                      rows.add(
                          MultiGauge.Row.of(
                              series.tags(), values, all -> all.getOrDefault(series, Double.NaN))));
          gauge.register(rows);
        });
  }

  /** Only the leader reports, so that a sum over replicas is right. */
  @Override
  public synchronized void close() {
    closed = true;
    publish();
  }
}
