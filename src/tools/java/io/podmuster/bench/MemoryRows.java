package io.podmuster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Lifecycle;
import io.podmuster.testing.Await;
import java.time.Duration;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;

/** The heap that each sort of object costs the leader, on the real API server. */
final class MemoryRows {
  private static final Duration LIMIT = Duration.ofMinutes(30);

  private final Site site;
  private final int count;
  private Replica replica;

  /**
   * @param count the gang pods and the finished Jobs; the other sorts are fewer
   */
  MemoryRows(Site site, int count) {
    this.site = site;
    this.count = count;
  }

  void run() {
    replica = site.start();
    site.routeTo(replica);
    // Whatever is made on first use is then left out of the figures.
    gangs("warm", 400);
    finishedJobs("warm-done", 100);
    barePods("warm-bare", 96);
    add("a gang pod, with its eighth of a waiting Job and a PodGroup", count, this::gangs);
    add("a finished Job with a queue label", count, this::finishedJobs);
    add(
        "an unrelated Deployment with its ReplicaSet",
        count * 2 / 5,
        (name, n) -> deployments(name, n, 2000));
    add("a waiting bare pod", count / 5, this::barePods);
    deployments("large", 500, 40_000);
    double seconds = site.startOnAFullCluster();
    Usage usage = new Usage(site.replica().process().pid());
    Await.until("full caches", site.replica()::readiness, text -> !text.contains("not read yet"));
    Table.atMost(
        "A start on all these, and 500 Deployments of 40 kB",
        512,
        usage.peakMegabytes() / 1.048576,
        "%.0f MiB",
        Table.text("peak resident; ready in %.0f s", seconds));
  }

  private void add(String what, int number, ObjIntConsumer<String> make) {
    Usage usage = new Usage(replica.process().pid());
    FeedRows.awaitIdle(usage);
    double heap = usage.liveHeapMegabytes() * 1e6;
    double estimate = replica.metric("podmuster_cache_bytes");
    make.accept("sort-" + Math.abs(what.hashCode()), number);
    FeedRows.awaitIdle(usage);
    Table.note(
        "Heap for " + what,
        Table.text("%,.0f B", (usage.liveHeapMegabytes() * 1e6 - heap) / number),
        Table.text(
            "estimated at %,.0f B; %,d of them",
            (replica.metric("podmuster_cache_bytes") - estimate) / number, number));
  }

  private void gangs(String namespace, int pods) {
    double before = replica.metric("podmuster_gate_wait_seconds_count");
    int gangs = pods / Tenants.GANG;
    create(namespace, Kinds.JOB, gangs, i -> Tenants.gangJob("train-" + i));
    awaitMetric("podmuster_gate_wait_seconds_count", before + gangs * Tenants.GANG);
  }

  private void finishedJobs(String namespace, int jobs) {
    create(namespace, Kinds.JOB, jobs, i -> Tenants.finishedJob("done-" + i));
    Await.within(
        LIMIT,
        "the last Job to finish",
        () -> Field.of(site.namespace(namespace).get(Kinds.JOB, "done-" + (jobs - 1))),
        Lifecycle.USUAL::isFinished);
  }

  private void deployments(String namespace, int number, int scriptBytes) {
    String replicaSets = "resource=\"" + Kinds.REPLICA_SET.resource() + "\"";
    double before = replica.metric("podmuster_cache_objects", replicaSets);
    create(
        namespace,
        Kinds.DEPLOYMENT,
        number,
        i -> Tenants.unrelatedDeployment("web-" + i, scriptBytes));
    awaitMetric("podmuster_cache_objects", before + number, replicaSets);
  }

  private void barePods(String namespace, int pods) {
    double before = replica.metric("podmuster_gated_pods");
    create(
        namespace,
        Kinds.POD,
        pods,
        i -> Tenants.waitingBarePod("bare-" + i, "group-" + i / Tenants.GANG));
    awaitMetric("podmuster_gated_pods", before + pods);
  }

  private void create(String namespace, Kind kind, int number, IntFunction<JsonNode> objects) {
    site.create(site.namespace(namespace), kind, number, objects, stored -> true);
  }

  private void awaitMetric(String name, double least, String... labels) {
    Await.within(
        LIMIT,
        name + " to reach " + least,
        () -> {
          Timings.pause(1);
          return replica.metric(name, labels);
        },
        value -> value >= least);
  }
}
