package io.podmuster.gate;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.podmuster.cluster.Index;
import io.podmuster.cluster.Informer;
import io.podmuster.gate.plan.Reason;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.GangScheduler;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.LongStream;

/** The gate's metrics. Gauges are worked out when they are scraped, not with each event. */
final class GateMetrics {
  private final MeterRegistry meters;

  /** The gated pods by when they were created, so that a scrape reads none of them. */
  private final Index gated;

  private final Clock clock;
  private final Timer released;
  private final Counter releaseFailures;
  private volatile Collection<GroupState> groups = List.of();
  private volatile IntSupplier depth = () -> 0;

  GateMetrics(MeterRegistry meters, Informer pods, Clock clock) {
    this.meters = meters;
    this.gated = pods.index(GateMetrics.class, pod -> isGated(pod) ? createdAt(pod) : "");
    this.clock = clock;
    this.released =
        Timer.builder("podmuster.gate.wait")
            .description("Time from a pod's creation to the lifting of its pod-group gate")
            .serviceLevelObjectives(
                LongStream.of(2, 5, 15, 60, 300, 1800)
                    .mapToObj(Duration::ofSeconds)
                    .toArray(Duration[]::new))
            .register(meters);
    this.releaseFailures =
        Counter.builder("podmuster.release.failures")
            .description("Patches that failed to lift the pod-group gate")
            .register(meters);
    Gauge.builder(
            "podmuster.gated.pods",
            () -> gated.keys().stream().mapToLong(time -> gated.get(time).size()).sum())
        .description("Pods behind the pod-group gate")
        .register(meters);
    Gauge.builder(
            "podmuster.oldest.gated.pod.age",
            () ->
                gated.keys().stream()
                    .min(Comparator.naturalOrder())
                    .map(time -> age(time).toSeconds())
                    .orElse(0L))
        .baseUnit("seconds")
        .description("Age of the oldest pod behind the pod-group gate")
        .register(meters);
    Gauge.builder("podmuster.gate.queue.depth", () -> depth.getAsInt())
        .description("Groups that wait for a decision")
        .register(meters);
    for (Reason reason : Reason.values()) {
      if (reason != Reason.RELEASE_REFUSED) {
        Gauge.builder(
                "podmuster.waiting.groups",
                () -> groups.stream().filter(state -> state.has(reason)).count())
            .tag("reason", reason.toString())
            .description("Groups with held pods or a fault, by the reason of their Events")
            .register(meters);
      }
    }
  }

  /** Points the leader's gauges at the present term. */
  void observe(Collection<GroupState> states, IntSupplier queueDepth) {
    groups = states;
    depth = queueDepth;
  }

  void released(Field pod) {
    released.record(age(createdAt(pod)));
  }

  void releaseFailed() {
    releaseFailures.increment();
  }

  void wrote(GangScheduler provider, String verb, String outcome) {
    Counter.builder("podmuster.pod.group.writes")
        .tags("provider", provider.name(), "verb", verb, "outcome", outcome)
        .description("Writes of PodGroups and native Workloads")
        .register(meters)
        .increment();
  }

  private static boolean isGated(Field pod) {
    return Pods.hasGate(pod, Keys.POD_GROUP_GATE)
        && !Meta.isTerminating(pod)
        && !Pods.isFinished(pod);
  }

  private static String createdAt(Field pod) {
    return pod.get("metadata", "creationTimestamp").text();
  }

  private Duration age(String createdAt) {
    Duration age = Duration.between(Instant.parse(createdAt), clock.instant());
    return age.isNegative() ? Duration.ZERO : age;
  }
}
