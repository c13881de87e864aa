package io.podmuster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.kube.Kinds;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** How fast gates are lifted, and the memory that the pods take. */
final class GateRows {
  /** A second gate on each pod, which the plain client lifts afterwards. */
  private static final String PLAIN_GATE = "example.com/bench";

  private static final int PLAIN_SAMPLE = 4000;
  private static final int IDLE_GROUPS = 200;
  private static final int PATIENCE_SECONDS = 600;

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
    pause(5);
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
  private static long timeToRelease(Api api, String group, Iterator<String> events) {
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
      List<Double> perPod = sizes.stream().map(pods -> release(pods, oneGang) / pods).toList();
      if (sizes.size() > 1) {
        Table.atMost(
            "  time per pod, largest run over smallest",
            1.25,
            perPod.get(sizes.size() - 1) / perPod.get(0),
            "%.2fx",
            "linear, with room for noise");
      }
    }
  }

  /**
   * Podmuster makes the PodGroup of the one gang. Those of the small groups exist, so only pods are
   * written.
   */
  private double release(int pods, boolean oneGang) {
    Replica replica = site.startAsFollower();
    site.routeTo(replica);
    Usage usage = new Usage(replica.process().pid());
    Api api = site.namespace("release");
    Api beside = site.namespace("beside");
    hold(api, pods, oneGang);
    int small = oneGang ? 4 : 0;
    JsonNode smallSet = site.createSet(beside, "small", 4);
    site.createHeldPods(
        beside, small, i -> Samples.waitingFor("small", Samples.member(smallSet, i)));

    Map<String, Long> before = site.podRequests();
    double cpu = usage.cpuSeconds();
    site.handOverTheLease();
    long start = System.nanoTime();
    double smallSeconds = oneGang ? smallGangMeanwhile(replica, beside) : 0;
    double left = Timings.secondsSince(start);
    awaitReleased(replica, pods + small);
    double seconds = Timings.secondsSince(start);
    cpu = usage.cpuSeconds() - cpu;
    Map<String, Long> requests = site.podRequests();
    before.forEach((verb, count) -> requests.merge(verb, -count, Long::sum));

    Webhook.of(replica, "/mutate")
        .send(Samples.review(Samples.object("pod.yaml")), 30_000, Site.CONNECTIONS);
    double resident = usage.residentMegabytes();
    double peak = usage.peakMegabytes();
    double heap = usage.liveHeapMegabytes();
    site.stop();
    double plain =
        site.liftLastGate(
                api, Math.min(pods, PLAIN_SAMPLE), i -> Samples.memberName("large", i), PLAIN_GATE)
            .perSecond();
    site.clear();

    double rate = (pods + small) / seconds;
    Table.atLeast(
        Table.text(
            "Releasing %,d pods %s, of the plain rate",
            pods, oneGang ? "as one gang" : "in groups of 4"),
        80,
        100 * rate / plain,
        "%.0f%%",
        Table.text("%.0f/s against %.0f/s; %.1f s, %.1f s of CPU", rate, plain, seconds, cpu));
    long writes = requests.getOrDefault("PATCH", 0L) + requests.getOrDefault("PUT", 0L);
    long lists = requests.getOrDefault("LIST", 0L);
    Table.atMost("  writes per pod", 1, (double) writes / (pods + small), "%.3f", "");
    Table.row("  LISTs of pods", "none per event", Long.toString(lists), lists < 10, "");
    if (oneGang) {
      Table.row(
          "  a gang of 4 meanwhile",
          "does not wait",
          Table.text("%.2f s", smallSeconds),
          smallSeconds < seconds - left,
          Table.text("the large one took another %.1f s", seconds - left));
    }
    Table.atMost(
        "  resident memory under review load",
        pods <= 1000 ? 220 : 400,
        resident,
        "%.0f MB",
        Table.text("peak %.0f MB, live heap %.0f MB", peak, heap));
    return seconds;
  }

  private void hold(Api api, int pods, boolean oneGang) {
    JsonNode set = site.createSet(api, "large", pods);
    if (!oneGang) {
      site.create(
          api,
          Kinds.COSCHEDULING_POD_GROUP,
          pods / 4,
          i -> Samples.podGroup("group-" + i),
          group -> true);
    }
    site.createHeldPods(
        api,
        pods,
        i -> {
          ObjectNode pod = Samples.member(set, i);
          pod.withArray("/spec/schedulingGates").addObject().put("name", PLAIN_GATE);
          return oneGang ? pod : Samples.waitingFor("group-" + i / 4, pod);
        });
  }

  private double smallGangMeanwhile(Replica replica, Api api) {
    try (Stream<String> watch = site.watchPods(api)) {
      awaitReleased(replica, 50);
      return timeToRelease(api, "small", watch.iterator()) / 1e9;
    }
  }

  /** Asks seldom while the end is far, since a scrape takes CPU from what is measured. */
  private static void awaitReleased(Replica replica, int pods) {
    long start = System.nanoTime();
    while (Timings.secondsSince(start) < PATIENCE_SECONDS) {
      double left = pods - replica.metric("podmuster_gate_wait_seconds_count");
      if (left <= 0) {
        return;
      }
      pause(Math.max(0.05, left / 1500));
    }
    throw new IllegalStateException("the pods were not released");
  }

  private static void pause(double seconds) {
    LockSupport.parkNanos((long) (seconds * 1e9));
  }
}
