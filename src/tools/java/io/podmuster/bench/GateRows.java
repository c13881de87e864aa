package io.podmuster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** How fast gates are lifted, and the memory that the pods take. */
final class GateRows {
  private static final int IDLE_GROUPS = 200;
  private static final int SMALL = 1000;

  /** A small release is over in seconds, so one disturbance can decide it. */
  private static final int SMALL_RUNS = 3;

  private final Site site;

  GateRows(Site site) {
    this.site = site;
  }

  void latency() {
    site.routeTo(site.start());
    Api api = site.namespace("idle");
    JsonNode set = site.createSet(api, "idle", 4 * IDLE_GROUPS);
    site.createHeldPods(
        api, 4 * IDLE_GROUPS, i -> Samples.waitingFor("group-" + i / 4, Samples.member(set, i)));
    // Held pods get their Events after two seconds.
    Timings.pause(5);
    long[] nanos = new long[IDLE_GROUPS];
    try (Stream<String> watch = site.watchPods(api)) {
      Iterator<String> events = watch.iterator();
      Arrays.setAll(nanos, group -> timeToRelease(api, "group-" + group, events));
    }
    Timings timings = new Timings(nanos, 0);
    Table.atMost(
        "PodGroup exists to its 4 gates lifted, p99",
        100,
        timings.percentile(99),
        "%.0f ms",
        timings.toString());
    site.clear();
  }

  /** From the answer that the PodGroup was created to the watch event of its last pod. */
  static long timeToRelease(Api api, String group, Iterator<String> events) {
    api.tryCreate(Samples.podGroup(group)).succeeded();
    long start = System.nanoTime();
    int lifted = 0;
    while (lifted < 4) {
      lifted += Site.isHeld(events.next()) ? 0 : 1;
    }
    return System.nanoTime() - start;
  }

  void release(List<Integer> sizes) {
    for (boolean oneGang : List.of(true, false)) {
      List<Double> rates = sizes.stream().map(pods -> release(pods, oneGang)).toList();
      if (sizes.size() > 1) {
        Table.atMost(
            "  time per pod, largest run over smallest",
            1.25,
            rates.get(0) / rates.get(sizes.size() - 1),
            "%.2fx",
            "linear, with room for noise");
      }
    }
  }

  /** Returns the pods released a second. The rate is the median run's, and the rest the worst. */
  private double release(int pods, boolean oneGang) {
    List<ReleaseRun.Result> runs =
        Stream.generate(() -> new ReleaseRun(site, pods, oneGang).measure())
            .limit(pods <= SMALL ? SMALL_RUNS : 1)
            .sorted(Comparator.comparingDouble(ReleaseRun.Result::percentOfPlain))
            .toList();
    ReleaseRun.Result median = runs.get(runs.size() / 2);
    ReleaseRun.Patching ours = median.podmuster();
    ReleaseRun.Patching plain = median.plain();
    Table.atLeast(
        Table.text(
            "Releasing %,d pods %s, of the plain rate",
            pods, oneGang ? "as one gang" : "in groups of 4"),
        85,
        median.percentOfPlain(),
        "%.0f%%",
        Table.text(
            "%.0f/s (CPU a pod: API server %.1f ms, Podmuster %.1f ms) against %.0f/s (%.1f ms); runs: %s",
            ours.perSecond(),
            ours.millisPerPod(ours.apiServerCpu()),
            ours.millisPerPod(median.podmusterCpu()),
            plain.perSecond(),
            plain.millisPerPod(plain.apiServerCpu()),
            runs.stream().map(run -> Math.round(run.percentOfPlain())).toList()));
    Table.atMost(
        "  writes per pod",
        1,
        worst(runs, ReleaseRun.Result::writesPerPod).writesPerPod(),
        "%.3f",
        "");
    long lists = worst(runs, ReleaseRun.Result::lists).lists();
    Table.row("  LISTs of pods", "none per event", Long.toString(lists), lists < 10, "");
    if (oneGang) {
      ReleaseRun.Result slowest = worst(runs, run -> run.small().waited());
      double left = slowest.podmuster().seconds() - slowest.small().doneAfter();
      Table.row(
          "  a gang of 4 meanwhile",
          "no wait: 0.5 s",
          Table.text("%.2f s", slowest.small().waited()),
          slowest.small().waited() < 0.5 && left > 1,
          Table.text("the large one took another %.1f s", left));
    }
    ReleaseRun.Memory memory = worst(runs, run -> run.memory().resident()).memory();
    Table.atMost(
        "  resident memory under review load",
        pods <= SMALL ? 150 : 200,
        memory.resident(),
        "%.0f MB",
        Table.text("peak %.0f MB, live heap %.0f MB", memory.peak(), memory.liveHeap()));
    Table.atMost(
        "  start to ready, with these pods to read",
        6,
        worst(runs, ReleaseRun.Result::restartSeconds).restartSeconds(),
        "%.1f s",
        "");
    return ours.perSecond();
  }

  private static ReleaseRun.Result worst(
      List<ReleaseRun.Result> runs, ToDoubleFunction<ReleaseRun.Result> figure) {
    return Collections.max(runs, Comparator.comparingDouble(figure));
  }
}
