package io.podmuster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/**
 * A new process releases held pods, and then a plain client patches the same pods. Podmuster makes
 * the PodGroup of the one gang. Those of the small groups exist, so only pods are written.
 */
final class ReleaseRun {
  /** A second gate on each pod, for the plain client. */
  private static final String PLAIN_GATE = "example.com/bench";

  private static final int PLAIN_SAMPLE = 4000;
  private static final int PATIENCE_SECONDS = 600;

  /** What one client took to patch some pods. CPU times are in seconds. */
  record Patching(int pods, double seconds, double apiServerCpu) {
    double perSecond() {
      return pods / seconds;
    }

    double millisPerPod(double cpu) {
      return 1000 * cpu / pods;
    }
  }

  /** A gang of 4 that became ready during the run, and when it was through. */
  record Bystander(double waited, double doneAfter) {}

  record Memory(double resident, double peak, double liveHeap) {}

  record Result(
      Patching podmuster,
      double podmusterCpu,
      Patching plain,
      double writesPerPod,
      long lists,
      Bystander small,
      Memory memory,
      double restartSeconds) {
    double percentOfPlain() {
      return 100 * podmuster.perSecond() / plain.perSecond();
    }
  }

  private final Site site;
  private final int pods;
  private final boolean oneGang;
  private final Api api;
  private final Api beside;

  ReleaseRun(Site site, int pods, boolean oneGang) {
    this.site = site;
    this.pods = pods;
    this.oneGang = oneGang;
    this.api = site.namespace("release");
    this.beside = site.namespace("beside");
  }

  Result measure() {
    Replica replica = site.startAsFollower();
    site.routeTo(replica);
    Usage usage = new Usage(replica.process().pid());
    int held = hold();
    // Prometheus would have been here before.
    replica.metrics();

    long revision = site.storeRevision();
    Map<String, Long> before = site.podRequests();
    double ours = usage.cpuSeconds();
    double theirs = site.apiServer().cpuSeconds();
    site.handOverTheLease();
    long start = System.nanoTime();
    // The leader has begun by the time that its Lease is seen.
    int early = (int) (site.storeRevision() - revision);
    Bystander small = oneGang ? smallGangMeanwhile(revision, start) : new Bystander(0, 0);
    // A scrape takes CPU from what is measured, so it only confirms the end.
    await(() -> revision + held - site.storeRevision());
    await(() -> held - replica.metric("podmuster_gate_wait_seconds_count"));
    Patching released =
        new Patching(
            held - early, Timings.secondsSince(start), site.apiServer().cpuSeconds() - theirs);
    ours = usage.cpuSeconds() - ours;
    Map<String, Long> requests = site.podRequests();
    before.forEach((verb, count) -> requests.merge(verb, -count, Long::sum));

    Webhook.of(replica, "/mutate")
        .send(Samples.review(Samples.object("pod.yaml")), 30_000, Site.CONNECTIONS);
    Memory memory =
        new Memory(usage.residentMegabytes(), usage.peakMegabytes(), usage.liveHeapMegabytes());
    site.stop();
    Patching plain = patchPlainly();
    double restartSeconds = site.startOnAFullCluster();
    site.clear();
    return new Result(
        released,
        ours,
        plain,
        (double) (requests.getOrDefault("PATCH", 0L) + requests.getOrDefault("PUT", 0L)) / held,
        requests.getOrDefault("LIST", 0L),
        small,
        memory,
        restartSeconds);
  }

  /** Returns how many pods are held, the small gang's included. */
  private int hold() {
    JsonNode set = site.createSet(api, "large", pods);
    if (!oneGang) {
      site.create(
          api,
          Coscheduling.POD_GROUP,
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
    if (!oneGang) {
      return pods;
    }
    JsonNode small = site.createSet(beside, "small", 4);
    site.createHeldPods(beside, 4, i -> Samples.waitingFor("small", Samples.member(small, i)));
    return pods + 4;
  }

  private Bystander smallGangMeanwhile(long revision, long start) {
    try (Stream<String> watch = site.watchPods(beside)) {
      await(() -> revision + 50 - site.storeRevision());
      return new Bystander(
          GateRows.timeToRelease(beside, "small", watch.iterator()) / 1e9,
          Timings.secondsSince(start));
    }
  }

  private Patching patchPlainly() {
    int sample = Math.min(pods, PLAIN_SAMPLE);
    double theirs = site.apiServer().cpuSeconds();
    Timings timings = site.liftGate(api, sample, i -> Samples.memberName("large", i), PLAIN_GATE);
    return new Patching(sample, timings.seconds(), site.apiServer().cpuSeconds() - theirs);
  }

  /** Asks seldom while the end is far. */
  private static void await(DoubleSupplier writesLeft) {
    long start = System.nanoTime();
    while (Timings.secondsSince(start) < PATIENCE_SECONDS) {
      double left = writesLeft.getAsDouble();
      if (left <= 0) {
        return;
      }
      Timings.pause(Math.max(0.05, left / 1500));
    }
    throw new IllegalStateException("the pods were not released");
  }
}
