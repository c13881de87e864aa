package io.podmuster.controller;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.cluster.Caches;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Events;
import io.podmuster.cluster.LeaderTask;
import io.podmuster.gang.GroupLink;
import io.podmuster.gate.Lineage;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.settings.Provider;
import io.podmuster.settings.Settings;
import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Makes PodGroups and lifts the {@code podmuster.io/pod-group} gate. Every replica keeps the caches
 * warm and reports the gated pods; the leader alone acts.
 */
public final class GateController implements LeaderTask {
  /** What a decision reads beside pods and PodGroups: their owners, and what those ask for. */
  static final List<Kind> OWNER_KINDS =
      Stream.concat(Lineage.kinds().stream(), Stream.of(Kinds.NATIVE_WORKLOAD, Kinds.NAMESPACE))
          .filter(kind -> !kind.equals(Kinds.POD))
          .toList();

  private final Cluster cluster;
  private final Caches caches;
  private final Events events;
  private final Supplier<Settings> settings;
  private final GateMetrics metrics;

  public GateController(
      Cluster cluster,
      Caches caches,
      Events events,
      Supplier<Settings> settings,
      MeterRegistry meters,
      Clock clock) {
    this.cluster = cluster;
    this.caches = caches;
    this.events = events;
    this.settings = settings;
    this.metrics = new GateMetrics(meters, caches.of(Caches.GROUP_PODS), clock);
    FunctionCounter.builder("podmuster.events.dropped", events, Events::dropped)
        .description("Times that an Event was left out for a limit, or given up")
        .register(meters);
    OWNER_KINDS.forEach(caches::of);
    Stream.of(Provider.values()).map(GroupLink::podGroupKind).forEach(caches::of);
  }

  @Override
  public AutoCloseable lead() {
    GateLoop loop = new GateLoop(cluster, caches, events, settings, metrics, System::nanoTime);
    loop.start();
    return loop;
  }
}
