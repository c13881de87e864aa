package io.podmuster.server;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.cluster.Threads;
import io.podmuster.kube.Kinds;
import jakarta.inject.Singleton;
import java.util.concurrent.Executors;

/**
 * The threads and the memory for reviews. Pods, which fail closed, have threads of their own, and
 * mutation shares no memory with validation. Large reviews take turns on one thread of each side,
 * which bounds their trees.
 */
@Singleton
final class ReviewLanes {
  /** As many as a replica takes connections. */
  private static final int MOST_WAITING_PER_NAMESPACE = 1024;

  private final MemoryBudget mutationMemory = memory();
  private final MemoryBudget validationMemory = memory();
  private final FairQueue pods;
  private final FairQueue largePods;
  private final FairQueue workloads;
  private final FairQueue largeWorkloads;

  ReviewLanes(MeterRegistry meters) {
    // Whatever validation is given, it leaves the other half of the processors to the pods.
    int half = Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 2));
    pods = lane("pods", 1, meters);
    largePods = lane("large-pods", 1, meters);
    workloads = lane("workloads", half, meters);
    largeWorkloads = lane("large-workloads", 1, meters);
    Gauge.builder("podmuster.review.memory", () -> mutationMemory.held() + validationMemory.held())
        .description("Heap that reviews in flight have claimed")
        .baseUnit("bytes")
        .register(meters);
  }

  MemoryBudget.Share share(WebhookRoute webhook) {
    return (webhook == WebhookRoute.MUTATE ? mutationMemory : validationMemory).share();
  }

  FairQueue queue(WebhookRoute webhook, ReviewBody body) {
    String kind = body.head().kind();
    if (webhook == WebhookRoute.MUTATE && (kind.isEmpty() || kind.equals(Kinds.POD.name()))) {
      return body.isLarge() ? largePods : pods;
    }
    return body.isLarge() ? largeWorkloads : workloads;
  }

  /** Never less than it takes to hold the largest body beside ordinary ones. */
  private static MemoryBudget memory() {
    return new MemoryBudget(
        Math.max(2L * ReviewBody.MAX_BYTES, Runtime.getRuntime().maxMemory() / 16));
  }

  private static FairQueue lane(String name, int threads, MeterRegistry meters) {
    FairQueue queue =
        new FairQueue(
            Executors.newFixedThreadPool(threads, Threads.named("review-" + name)),
            MOST_WAITING_PER_NAMESPACE);
    Gauge.builder("podmuster.reviews.waiting", queue, FairQueue::size)
        .description("Reviews that wait for a thread")
        .tag("lane", name)
        .register(meters);
    return queue;
  }
}
