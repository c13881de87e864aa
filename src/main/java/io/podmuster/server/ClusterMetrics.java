package io.podmuster.server;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.podmuster.cluster.Caches;
import io.podmuster.cluster.Informer;
import io.podmuster.cluster.Leadership;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The health of the caches, and who leads. */
final class ClusterMetrics {
  private final Caches caches;
  private final MeterRegistry meters;
  private final MultiGauge healthy;

  ClusterMetrics(Caches caches, Leadership leadership, MeterRegistry meters) {
    this.caches = caches;
    this.meters = meters;
    this.healthy =
        MultiGauge.builder("podmuster.cache.healthy")
            .description("1 while a served resource is listed and watched")
            .register(meters);
    Gauge.builder("podmuster.leader", () -> leadership.isLeader() ? 1 : 0)
        .description("1 on the replica that runs the controllers")
        .register(meters);
  }

  /** Informers start on first use, and their CRDs come and go. */
  void update() {
    Map<String, Integer> byResource = new TreeMap<>();
    Map<String, Long> expirations = new TreeMap<>();
    for (Informer informer : caches.all()) {
      if (informer.state() != Informer.State.NOT_SERVED) {
        String resource = informer.selection().kind().resource();
        expirations.merge(resource, informer.expirations(), Long::sum);
        byResource.merge(resource, informer.isSynced() && informer.isWatching() ? 1 : 0, Math::min);
      }
    }
    List<MultiGauge.Row<?>> rows = new ArrayList<>();
    byResource.forEach(
        (resource, value) -> rows.add(MultiGauge.Row.of(Tags.of("resource", resource), value)));
    healthy.register(rows, true);
    expirations.forEach(this::countExpirations);
  }

  private void countExpirations(String resource, long total) {
    Counter counter =
        Counter.builder("podmuster.cache.expirations")
            .description("Watches that could not be resumed, each followed by a new list")
            .tag("resource", resource)
            .register(meters);
    counter.increment(total - counter.count());
  }
}
