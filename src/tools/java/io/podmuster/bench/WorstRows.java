package io.podmuster.bench;

import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Flood;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.fuzz.CostlyShapes;
import io.podmuster.fuzz.WideReview;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import java.io.IOException;
import java.io.UncheckedIOException;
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

  /** In a JVM of its own, with the launcher's compiler. The load generator needs the other. */
  static void cpu() {
    Process jvm;
    try {
      jvm =
          new ProcessBuilder(
                  Usage.jdkProgram("java"),
                  "-XX:+UseSerialGC",
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  System.getProperty("java.class.path"),
                  WorstRows.class.getName())
              .inheritIO()
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (jvm.onExit().join().exitValue() != 0) {
      throw new IllegalStateException("the wide reviews were not measured");
    }
  }

  public static void main(String[] unused) {
    List<WideReview> reviews =
        Stream.of(WideReview.ofOnePlace(), WideReview.ofSeveralPlaces(20), CostlyShapes.all())
            .flatMap(each -> each)
            .toList();
    List<Sample> validated = new ArrayList<>();
    List<Sample> mutated = new ArrayList<>();
    for (WideReview review : reviews) {
      byte[] body = review.body().get();
      validated.add(measure(review, body, WideReview::validate, 1));
      mutated.add(measure(review, body, WideReview::mutate, 1));
    }
    worst("/validate", validated, WideReview::validate);
    worst("/mutate", mutated, WideReview::mutate);
  }

  private static void worst(
      String route, List<Sample> samples, BiConsumer<WideReview, byte[]> webhook) {
    Comparator<Sample> byCost = Comparator.comparingDouble(Sample::millis);
    Sample worst =
        samples.stream()
            .sorted(byCost.reversed())
            .limit(FINALISTS)
            .map(sample -> measure(sample.review(), sample.review().body().get(), webhook, 9))
            .max(byCost)
            .orElseThrow();
    Table.atMost(
        Table.text("CPU of the worst of %,d wide reviews, %s", samples.size(), route),
        TARGET_MILLIS,
        worst.millis(),
        "%.0f ms",
        worst.review().name());
  }

  private static Sample measure(
      WideReview review, byte[] body, BiConsumer<WideReview, byte[]> webhook, int runs) {
    List<Double> millis = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      long start = THREADS.getCurrentThreadCpuTime();
      webhook.accept(review, body);
      millis.add((THREADS.getCurrentThreadCpuTime() - start) / 1e6);
    }
    return new Sample(review, Timings.median(millis));
  }

  static void flood(Site site) {
    Replica replica = site.start();
    site.routeTo(replica);
    Api calm = site.namespace(Fixtures.NAMESPACE);
    createPods(calm);
    row("A gang pod's dry run, idle", calm, replica);
    try (Flood flood = new Flood(site.namespace("flood"), 64)) {
      Await.until("the flood to build up", () -> flood.answers().size() > 64);
      row("The same beside 64 callers of costly reviews", calm, replica);
    }
    site.stop();
  }

  /** The flood's pods are denied, so the patched ones are those of the calm namespace. */
  private static void row(String what, Api api, Replica replica) {
    String metric = "podmuster_review_duration_seconds";
    double seconds = replica.metric(metric + "_sum", "patched", "Pod");
    double count = replica.metric(metric + "_count", "patched", "Pod");
    Timings timings = createPods(api);
    seconds = replica.metric(metric + "_sum", "patched", "Pod") - seconds;
    count = replica.metric(metric + "_count", "patched", "Pod") - count;
    Table.note(
        what,
        Table.text("%.1f ms", 1000 * seconds / count),
        "the mean within Podmuster. For the caller: " + timings + ", none refused");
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
