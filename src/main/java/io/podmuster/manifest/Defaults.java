package io.podmuster.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import java.util.List;
import java.util.Optional;

/**
 * Gives an object from a file the defaults that it has by the time a webhook sees it, as far as
 * they bear on scheduling, so that both get the same verdict.
 */
final class Defaults {
  private static final String EACH = "*";

  private Defaults() {}

  static void apply(Kind kind, ObjectNode object, String namespace) {
    dropNulls(object);
    if (kind.namespaced()
        && object.get("metadata") instanceof ObjectNode metadata
        && Meta.namespace(Field.of(object)).isEmpty()) {
      metadata.put("namespace", namespace);
    }
    JsonNode spec = object.path("spec");
    switch (kind.resource()) {
      case "namespaces" -> namespace(object);
      case "pods" -> pod(spec);
      case "jobs.batch" -> job(object, spec);
      case "cronjobs.batch" -> podSpec(spec.at("/jobTemplate/spec/template/spec"));
      case "deployments.apps" -> replicated(spec);
      case "statefulsets.apps" -> {
        replicated(spec);
        fill(spec, "podManagementPolicy", "OrderedReady");
      }
      case "leaderworkersets.leaderworkerset.x-k8s.io" -> leaderWorkerSet(spec);
      case "jobsets.jobset.x-k8s.io" -> fill(spec, "replicatedJobs.*.replicas", 1);
      case "trainjobs.trainer.kubeflow.org" -> {
        fill(spec, "runtimeRef.apiGroup", kind.group());
        fill(spec, "runtimeRef.kind", Kinds.CLUSTER_TRAINING_RUNTIME.name());
      }
      case "trainingruntimes.trainer.kubeflow.org",
          "clustertrainingruntimes.trainer.kubeflow.org" ->
          runtime(spec);
      case "miniclusters.flux-framework.org" -> {
        fill(spec, "size", 1);
        fill(spec, "tasks", 1);
      }
      case "podgroups.scheduling.volcano.sh" -> fill(spec, "queue", "default");
      default -> {}
    }
  }

  private static void namespace(ObjectNode namespace) {
    if (namespace.get("metadata") instanceof ObjectNode metadata) {
      mappingAt(metadata, "labels")
          .ifPresent(
              labels -> labels.put("kubernetes.io/metadata.name", metadata.path("name").asText()));
    }
  }

  private static void podSpec(JsonNode spec) {
    fill(spec, "schedulerName", Pods.DEFAULT_SCHEDULER);
    fill(spec, "restartPolicy", "Always");
  }

  /** Limits stand in for missing requests in a pod, but not in a template. */
  private static void pod(JsonNode spec) {
    podSpec(spec);
    for (String list : List.of("containers", "initContainers")) {
      for (JsonNode container : spec.path(list)) {
        if (container.get("resources") instanceof ObjectNode resources
            && resources.get("limits") instanceof ObjectNode limits) {
          mappingAt(resources, "requests")
              .ifPresent(requests -> limits.forEachEntry(requests::putIfAbsent));
        }
      }
    }
  }

  private static void job(ObjectNode job, JsonNode spec) {
    if (!spec.has("parallelism")) {
      fill(spec, "completions", 1);
    }
    fill(spec, "parallelism", 1);
    fill(spec, "completionMode", "NonIndexed");
    podSpec(spec.at("/template/spec"));
    // A Job without labels takes those of its template, a queue's name among them.
    if (job.get("metadata") instanceof ObjectNode metadata
        && metadata.path("labels").isEmpty()
        && spec.at("/template/metadata/labels") instanceof ObjectNode labels) {
      metadata.set("labels", labels.deepCopy());
    }
  }

  private static void replicated(JsonNode spec) {
    fill(spec, "replicas", 1);
    podSpec(spec.at("/template/spec"));
  }

  private static void leaderWorkerSet(JsonNode spec) {
    fill(spec, "replicas", 1);
    fill(spec, "startupPolicy", "LeaderCreated");
    fill(spec, "leaderWorkerTemplate.size", 1);
    fill(spec, "leaderWorkerTemplate.restartPolicy", "RecreateGroupOnPodRestart");
    fill(spec, "leaderWorkerTemplate.subGroupPolicy.subGroupPolicyType", "LeaderWorker");
    fill(spec, "rolloutStrategy.type", "RollingUpdate");
    fill(spec, "rolloutStrategy.rollingUpdateConfiguration.maxSurge", 0);
    fill(spec, "rolloutStrategy.rollingUpdateConfiguration.maxUnavailable", 1);
    fill(spec, "rolloutStrategy.rollingUpdateConfiguration.partition", 0);
  }

  private static void runtime(JsonNode spec) {
    fill(spec, "mlPolicy.mpi.numProcPerNode", 1);
    fill(spec, "mlPolicy.flux.numProcPerNode", 1);
    fill(spec, "template.spec.replicatedJobs.*.replicas", 1);
  }

  private static void fill(JsonNode node, String path, int value) {
    fill(node, path, IntNode.valueOf(value));
  }

  private static void fill(JsonNode node, String path, String value) {
    fill(node, path, TextNode.valueOf(value));
  }

  /** As with a CRD's schema, a default applies only where its parent is present. */
  private static void fill(JsonNode node, String path, JsonNode value) {
    int dot = path.indexOf('.');
    if (dot < 0) {
      if (node instanceof ObjectNode parent) {
        parent.putIfAbsent(path, value);
      }
      return;
    }
    String first = path.substring(0, dot);
    for (JsonNode child : first.equals(EACH) ? node : List.of(node.path(first))) {
      fill(child, path.substring(dot + 1), value);
    }
  }

  /** The mapping under a name, made if it is missing; empty if something else stands there. */
  private static Optional<ObjectNode> mappingAt(ObjectNode parent, String name) {
    parent.putIfAbsent(name, Json.object());
    return parent.get(name) instanceof ObjectNode mapping ? Optional.of(mapping) : Optional.empty();
  }

  private static void dropNulls(JsonNode node) {
    if (node instanceof ObjectNode object) {
      object.removeNulls();
    }
    node.forEach(Defaults::dropNulls);
  }
}
