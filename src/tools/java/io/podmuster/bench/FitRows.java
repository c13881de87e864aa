package io.podmuster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.UUID;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the fit rules cost on a cluster of Kubernetes' largest size. */
final class FitRows {
  private static final int NODES = 5000;
  private static final int DEVICES_PER_NODE = 8;
  private static final int FEATURE_LABELS = 60;
  private static final int ROUNDS = 8;
  private static final int ROUND = 3000;
  private static final String SIZE = "example.com/bench";

  private final Site site;
  private final Api api;

  FitRows(Site site) {
    this.site = site;
    this.api = site.namespace(Fixtures.NAMESPACE);
  }

  void run() {
    api.create(Samples.text("fit-cluster.yaml"));
    try {
      Replica replica = site.start();
      Usage usage = new Usage(replica.process().pid());
      FeedRows.awaitIdle(usage);
      double empty = usage.liveHeapMegabytes();
      site.create(api, Kinds.NODE, NODES, FitRows::node, stored -> true);
      site.create(api, Kinds.RESOURCE_SLICE, NODES, FitRows::slice, stored -> true);
      Await.until(
          "the slices",
          () ->
              replica.metric(
                      "podmuster_cache_objects",
                      "resource=\"" + Kinds.RESOURCE_SLICE.resource() + "\"")
                  >= NODES);
      ObjectNode tooLarge = Samples.object("fit-jobset.yaml");
      tooLarge
          .withObject("/spec/replicatedJobs/1/template/spec")
          .put("parallelism", NODES)
          .put("completions", NODES);
      site.routeTo(replica);
      Await.until(
          "a finding on all nodes",
          () ->
              api.dryRun(tooLarge.toString())
                  .warnings()
                  .toString()
                  .contains("the " + NODES * 3 / 4 + " nodes that match"));
      FeedRows.awaitIdle(usage);

      Table.atMost(
          "Heap for 5,000 nodes and 40,000 devices",
          40,
          usage.liveHeapMegabytes() - empty,
          "%.1f MB",
          "with CEL's own");
      validate(replica);
      beat(replica, tooLarge);
    } finally {
      Stream.of(Kinds.NODE, Kinds.RESOURCE_SLICE)
          .forEach(kind -> api.request("DELETE", api.path(kind, "") + "?labelSelector=" + SIZE));
    }
  }

  private static void validate(Replica replica) {
    String review = Samples.review(Samples.object("fit-jobset.yaml"));
    Webhook webhook = Webhook.of(replica, "/validate");
    double[] millis =
        IntStream.range(0, ROUNDS)
            .mapToDouble(round -> webhook.measure(review, ROUND).cpuMicros() / 1000)
            .toArray();
    Table.atMost(
        "Validating a JobSet against them, CPU",
        2,
        DoubleStream.of(millis).min().orElseThrow(),
        "%.2f ms",
        Table.text("the first %,d reviews: %.2f ms", ROUND, millis[0]));
  }

  /** With a waiting workload that depends on the nodes. */
  private void beat(Replica replica, ObjectNode waiting) {
    api.create(waiting.toString());
    Await.until(
        "the watchdog's finding",
        () -> replica.metric("podmuster_open_findings", "rule=\"fit.no-room\"") > 0);
    Usage usage = new Usage(replica.process().pid());
    FeedRows.awaitIdle(usage);
    double judged = replica.metric("podmuster_watchdog_judgements_total");
    double cpu = usage.cpuSeconds();
    for (int i = 0; i < NODES; i++) {
      api.request(
              "PATCH",
              api.path(Kinds.NODE, "bench-" + i + "/status"),
              Api.MERGE_PATCH,
              "{\"status\":{\"conditions\":[{\"type\":\"Ready\",\"status\":\"True\",\"lastHeartbeatTime\":\"%s\"}]}}"
                  .formatted(Instant.now().truncatedTo(ChronoUnit.SECONDS)))
          .succeeded();
    }
    FeedRows.awaitIdle(usage);
    Table.atMost(
        "Workloads judged again after a heartbeat of each node",
        0,
        replica.metric("podmuster_watchdog_judgements_total") - judged,
        "%.0f",
        Table.text("%.2f ms of CPU for each heartbeat", (usage.cpuSeconds() - cpu) * 1000 / NODES));
    api.delete(waiting);
  }

  /** With the labels of Node Feature Discovery. One in four is of an older model. */
  private static JsonNode node(int number) {
    ObjectNode node = Json.object().put("apiVersion", "v1").put("kind", "Node");
    ObjectNode labels =
        node.putObject("metadata")
            .put("name", "bench-" + number)
            .putObject("labels")
            .put(SIZE, "large")
            .put("kubernetes.io/hostname", "bench-" + number)
            .put("example.com/rack", "rack-" + number / 16)
            .put("topology.kubernetes.io/zone", "zone-" + number % 3);
    IntStream.range(0, FEATURE_LABELS)
        .forEach(i -> labels.put("feature.node.kubernetes.io/cpu-cpuid.FLAG" + i, "true"));
    node.withArray("/spec/taints")
        .addObject()
        .put("key", "example.com/gpu")
        .put("effect", "NoSchedule");
    node.withObject("/status/capacity")
        .put("cpu", "192")
        .put("memory", (2_113_000_000 + number) + "Ki")
        .put("ephemeral-storage", "3Ti")
        .put("pods", "110");
    return node;
  }

  private static JsonNode slice(int number) {
    String node = "bench-" + number;
    ObjectNode slice =
        Json.object()
            .put("apiVersion", Kinds.RESOURCE_SLICE.apiVersion())
            .put("kind", "ResourceSlice");
    slice.putObject("metadata").put("name", node).putObject("labels").put(SIZE, "large");
    ObjectNode spec =
        slice.putObject("spec").put("driver", "gpu.example.com").put("nodeName", node);
    spec.putObject("pool").put("name", node).put("generation", 1).put("resourceSliceCount", 1);
    for (int i = 0; i < DEVICES_PER_NODE; i++) {
      ObjectNode device = spec.withArray("/devices").addObject().put("name", "gpu-" + i);
      ObjectNode attributes = device.putObject("attributes");
      Map.of(
              "type",
              "gpu",
              "brand",
              "Example",
              "architecture",
              number % 4 == 0 ? "Older" : "Newer",
              "pcieBusID",
              "0000:%02x:00.0".formatted(i),
              "uuid",
              "GPU-" + UUID.nameUUIDFromBytes((node + "/" + i).getBytes(StandardCharsets.UTF_8)))
          .forEach((name, value) -> attributes.putObject(name).put("string", value));
      attributes.putObject("index").put("int", i);
      attributes.putObject("driverVersion").put("version", "580.65.6");
      device.withObject("/capacity/memory").put("value", number % 4 == 0 ? "40Gi" : "80Gi");
    }
    return slice;
  }
}
