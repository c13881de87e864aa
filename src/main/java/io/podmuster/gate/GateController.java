package io.podmuster.gate;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.cluster.Caches;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Events;
import io.podmuster.cluster.LeaderTask;
import io.podmuster.gate.plan.RegroupedPods;
import io.podmuster.model.Registry;
import io.podmuster.settings.Settings;
import java.time.Clock;
import java.util.function.Supplier;

/**
 * Makes PodGroups and lifts the {@code podmuster.io/pod-group} gate. Every replica keeps the caches
 * warm and reports the gated pods; the leader alone acts.
 */
public final class GateController implements LeaderTask {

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
    // Made now, since the first decision could not wait for all pods to be read.
    caches.of(Caches.GROUP_PODS).indexByNamespace(RegroupedPods.keyOf(caches.registry()));
    this.metrics = new GateMetrics(meters, caches.of(Caches.GROUP_PODS), clock);
    FunctionCounter.builder("podmuster.events.dropped", events, Events::dropped)
        .description("Times that an Event was left out for a limit, or given up")
        .register(meters);
    Registry registry = caches.registry();
    DecisionInputs.of(registry).kinds().forEach(caches::of);
    registry
        .schedulers()
        .providers()
        .forEach(provider -> caches.of(provider.podGroupKind().orElseThrow()));
  }

  @Override
  public AutoCloseable lead() {
    GateLoop loop = new GateLoop(cluster, caches, events, settings, metrics, System::nanoTime);
    loop.start();
    return loop;
  }
}
