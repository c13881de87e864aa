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
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** The health and size of the caches, and who leads. */
final class ClusterMetrics {
  /** A gauge with one series for each served resource. */
  private record Series(MultiGauge gauge, ToLongFunction<List<Informer>> value) {}

  private final Caches caches;
  private final MeterRegistry meters;
  private final List<Series> series = new ArrayList<>();

  ClusterMetrics(Caches caches, Leadership leadership, MeterRegistry meters) {
    this.caches = caches;
    this.meters = meters;
    add(
        "healthy",
        "1 while a served resource is listed and watched",
        all -> all.stream().allMatch(each -> each.isSynced() && each.isWatching()) ? 1 : 0);
    addSum("objects", "Objects held in memory", Informer.Size::objects);
    addSum("bytes", "Estimated heap of the objects held", Informer.Size::bytes);
    addSum("skipped.objects", "Objects that are too large to read", Informer.Size::skipped);
    addSum(
        "dropped.namespaces",
        "Namespaces whose objects there is no room for",
        Informer.Size::droppedNamespaces);
    Gauge.builder("podmuster.cache.budget.bytes", () -> caches.budget().limit())
        .description("The heap that all caches together may fill")
        .register(meters);
    Gauge.builder("podmuster.leader", () -> leadership.isLeader() ? 1 : 0)
        .description("1 on the replica that runs the controllers")
        .register(meters);
  }

  private void addSum(String name, String description, ToLongFunction<Informer.Size> part) {
    add(name, description, all -> all.stream().map(Informer::size).mapToLong(part).sum());
  }

  private void add(String name, String description, ToLongFunction<List<Informer>> value) {
    MultiGauge gauge =
        MultiGauge.builder("podmuster.cache." + name).description(description).register(meters);
    series.add(new Series(gauge, value));
  }

  /** Informers start on first use, and their CRDs come and go. */
  void update() {
    Map<String, List<Informer>> byResource =
        caches.all().stream()
            .filter(informer -> informer.state() != Informer.State.NOT_SERVED)
            .collect(Collectors.groupingBy(informer -> informer.selection().kind().resource()));
    for (Series each : series) {
      List<MultiGauge.Row<?>> rows = new ArrayList<>();
      byResource.forEach(
          (resource, informers) ->
              rows.add(
                  MultiGauge.Row.of(
                      Tags.of("resource", resource), each.value().applyAsLong(informers))));
      each.gauge().register(rows, true);
    }
    byResource.forEach(
        (resource, informers) ->
            countExpirations(resource, informers.stream().mapToLong(Informer::expirations).sum()));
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
