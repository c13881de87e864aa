package io.podmuster.watchdog;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.podmuster.judge.RecordingView.Read;
import io.podmuster.rules.Finding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The gauge of waiting workloads that have a finding, by namespace and rule. */
final class OpenFindings implements AutoCloseable {
  private final MultiGauge gauge;
  private final Map<Read, Set<Tags>> byWorkload = new HashMap<>();
  private final Map<Tags, Integer> counts = new ConcurrentHashMap<>();
  private boolean closed;

  OpenFindings(MeterRegistry meters) {
    this.gauge =
        MultiGauge.builder("podmuster.open.findings")
            .description("Waiting workloads on which a rule has a finding")
            .register(meters);
  }

  synchronized void replace(Read workload, List<Finding> findings) {
    Set<Tags> series =
        findings.stream()
            .map(finding -> Tags.of("namespace", workload.namespace(), "rule", finding.rule()))
            .collect(Collectors.toSet());
    Set<Tags> old =
        series.isEmpty() ? byWorkload.remove(workload) : byWorkload.put(workload, series);
    series.forEach(tags -> counts.merge(tags, 1, Integer::sum));
    if (old != null) {
      old.forEach(
          tags -> counts.computeIfPresent(tags, (unused, count) -> count == 1 ? null : count - 1));
    }
  }

  /** Adds and removes series. Those that stay read their value when they are scraped. */
  synchronized void publish() {
    List<MultiGauge.Row<?>> rows = new ArrayList<>();
    if (!closed) {
      counts
          .keySet()
          .forEach(
              tags -> rows.add(MultiGauge.Row.of(tags, counts, all -> all.getOrDefault(tags, 0))));
    }
    gauge.register(rows);
  }

  /** Only the leader reports, so that a sum over replicas is right. */
  @Override
  public synchronized void close() {
    closed = true;
    publish();
  }
}
