package io.podmuster.rules.queue;

import io.podmuster.rules.Finding;
import io.podmuster.testing.Fixtures;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Small queue objects and workloads, in flow-style YAML. */
final class Manifests {
  static final String LABEL = "metadata.labels[kueue.x-k8s.io/queue-name]";
  static final String QUEUED = "labels: {kueue.x-k8s.io/queue-name: team-a}";
  static final String LOCAL_QUEUE = kueue("LocalQueue", "team-a", "clusterQueue: main");

  private Manifests() {}

  static String object(String apiVersion, String kind, String metadata, String spec) {
    return "---\n{apiVersion: %s, kind: %s, metadata: {%s}, spec: {%s}}\n"
        .formatted(apiVersion, kind, metadata, spec);
  }

  static String kueue(String kind, String name, String spec) {
    return object("kueue.x-k8s.io/v1beta2", kind, "name: " + name, spec);
  }

  static String withStatus(String object, String status) {
    return object.substring(0, object.lastIndexOf('}')) + ", status: {" + status + "}}\n";
  }

  /** A resource group of GPUs. Each flavor is written "name quota" or "name quota, more: keys". */
  static String gpus(String... flavors) {
    return Arrays.stream(flavors)
        .map(flavor -> flavor.split(" ", 2))
        .map(
            flavor ->
                "{name: %s, resources: [{name: nvidia.com/gpu, nominalQuota: %s}]}"
                    .formatted(flavor[0], flavor[1]))
        .collect(
            Collectors.joining(
                ", ", "resourceGroups: [{coveredResources: [nvidia.com/gpu], flavors: [", "]}]"));
  }

  static String quota(String resource, String amount) {
    return gpus("a100 " + amount).replace("nvidia.com/gpu", resource);
  }

  /** LocalQueue team-a, and the ClusterQueue behind it, open to every namespace. */
  static String queue(String spec) {
    return LOCAL_QUEUE + kueue("ClusterQueue", "main", "namespaceSelector: {}, " + spec);
  }

  static String containers(String limits) {
    return "containers: [{name: main, image: x, resources: {limits: {%s}}}]".formatted(limits);
  }

  static String gpuPod(int gpus) {
    return "spec: {" + containers("nvidia.com/gpu: " + gpus) + "}";
  }

  static String job(int pods, String template) {
    return job(QUEUED, pods, template);
  }

  static String job(String metadata, int pods, String template) {
    return object(
        "batch/v1",
        "Job",
        "name: train, " + metadata,
        "suspend: true, parallelism: %d, template: {%s}".formatted(pods, template));
  }

  /** A JobSet with one single-pod job for each template. */
  static String jobSet(String... templates) {
    return object(
        "jobset.x-k8s.io/v1alpha2",
        "JobSet",
        "name: train, " + QUEUED,
        IntStream.range(0, templates.length)
            .mapToObj(
                i -> "{name: job%d, template: {spec: {template: {%s}}}}".formatted(i, templates[i]))
            .collect(Collectors.joining(", ", "replicatedJobs: [", "]")));
  }

  static String lws(String metadata, int replicas, String group) {
    return object(
        "leaderworkerset.x-k8s.io/v1",
        "LeaderWorkerSet",
        "name: serve, " + metadata,
        "replicas: %d, leaderWorkerTemplate: {%s}".formatted(replicas, group));
  }

  static String member(String name, String queue, String size, String labels) {
    return object(
        "v1",
        "Pod",
        "name: %s, labels: {kueue.x-k8s.io/queue-name: %s, kueue.x-k8s.io/pod-group-name: g, %s}, annotations: {kueue.x-k8s.io/pod-group-total-count: %s}"
            .formatted(name, queue, labels, size),
        containers("nvidia.com/gpu: 8"));
  }

  static List<Finding> findings(String yaml, String settings) {
    return Fixtures.findings(yaml, settings).stream()
        .filter(finding -> finding.rule().startsWith("queue."))
        .toList();
  }

  static List<String> messages(String yaml, String settings) {
    return findings(yaml, settings).stream().map(Finding::message).toList();
  }
}
