package io.podmuster.bench;

import io.podmuster.e2e.Flood;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Await;
import io.podmuster.fuzz.CostlyShapes;
import io.podmuster.fuzz.WideReview;
import io.podmuster.testing.Fixtures;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** What the costliest reviews cost, and what a flood of them does to another namespace. */
final class WorstRows {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final double TARGET_MILLIS = 100;

  /** One sample may hold a collection or code that is not compiled yet, so these are run again. */
  private static final int FINALISTS = 40;

  private record Sample(WideReview review, double millis) {}

  private WorstRows() {}

  static void cpu() {
    List<WideReview> reviews =
        Stream.of(WideReview.ofOnePlace(), WideReview.ofSeveralPlaces(20), CostlyShapes.all())
            .flatMap(each -> each)
            .toList();
    worst("/validate", reviews, WideReview::validate);
    worst("/mutate", reviews, WideReview::mutate);
  }

  private static void worst(
      String route, List<WideReview> reviews, BiConsumer<WideReview, byte[]> webhook) {
    Comparator<Sample> byCost = Comparator.comparingDouble(Sample::millis);
    Sample worst =
        reviews.stream()
            .map(review -> measure(review, webhook, 1))
            .sorted(byCost.reversed())
            .limit(FINALISTS)
            .map(sample -> measure(sample.review(), webhook, 9))
            .max(byCost)
            .orElseThrow();
    Table.atMost(
        Table.text("CPU of the worst of %,d wide reviews, %s", reviews.size(), route),
        TARGET_MILLIS,
        worst.millis(),
        "%.0f ms",
        worst.review().name());
  }

  private static Sample measure(
      WideReview review, BiConsumer<WideReview, byte[]> webhook, int runs) {
    byte[] body = review.body().get();
    List<Double> millis = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      long start = THREADS.getCurrentThreadCpuTime();
      webhook.accept(review, body);
      millis.add((THREADS.getCurrentThreadCpuTime() - start) / 1e6);
    }
    return new Sample(review, Timings.median(millis));
  }

  static void flood(Site site) {
    site.routeTo(site.start());
    Api calm = site.namespace(Fixtures.NAMESPACE);
    createPods(calm);
    Table.note("A gang pod's dry run, idle", "", createPods(calm).toString());
    try (Flood flood = new Flood(site.namespace("flood"), 64)) {
      Await.until("the flood to build up", () -> flood.answers().size() > 64);
      Timings timings = createPods(calm);
      Table.note(
          "The same beside 64 callers of costly reviews", "none refused", timings.toString());
    }
    site.stop();
  }

  private static Timings createPods(Api api) {
    long[] nanos = new long[200];
    long first = System.nanoTime();
    for (int i = 0; i < nanos.length; i++) {
      long start = System.nanoTime();
      api.dryRun(Samples.text("pod.yaml")).succeeded();
      nanos[i] = System.nanoTime() - start;
    }
    return new Timings(nanos, System.nanoTime() - first);
  }
}
