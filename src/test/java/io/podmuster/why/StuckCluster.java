package io.podmuster.why;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Field;
import io.podmuster.judge.ObjectsView;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.Level;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.settings.Settings;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A cluster in memory, for tests of what is said about stuck gangs. Every object is in one
 * namespace unless its name has another before a slash.
 */
public final class StuckCluster {
  public static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
  public static final Instant CREATED = Instant.parse("2026-01-01T11:00:00Z");

  private final List<ObjectNode> objects = new ArrayList<>();

  /** With so many nodes n0, n1 and so on, of 8 GPUs each. */
  public StuckCluster(int nodes) {
    for (int i = 0; i < nodes; i++) {
      add(
          "v1",
          "Node",
          "n" + i,
          "metadata: {labels: {kubernetes.io/hostname: n%d}}, status: {allocatable: {nvidia.com/gpu: 8, cpu: 8}}"
              .formatted(i));
    }
    // A kind is known once there is an object of it.
    add("v1", "Pod", "elsewhere/idle", "spec: {}");
    add("v1", "Event", "elsewhere/idle", "reason: None");
    add("scheduling.volcano.sh/v1beta1", "PodGroup", "elsewhere/idle", "spec: {}");
  }

  /** The body is the inside of a YAML map. */
  public StuckCluster add(String apiVersion, String kind, String name, String body) {
    ObjectNode object =
        Fixtures.tree("{apiVersion: %s, kind: %s, %s}".formatted(apiVersion, kind, body));
    int slash = name.indexOf('/');
    object
        .withObject("/metadata")
        .put("name", name.substring(slash + 1))
        .put("namespace", slash < 0 ? Fixtures.NAMESPACE : name.substring(0, slash))
        .put("uid", kind + "-" + name)
        .put("resourceVersion", "1")
        .putIfAbsent("creationTimestamp", TextNode.valueOf(CREATED.toString()));
    objects.add(object);
    return this;
  }

  public static String template(int gpus, String spec) {
    return "{metadata: {labels: {podmuster.io/gang: workload, app: x}}, spec: {schedulerName: volcano, containers: [{name: main, image: app, resources: {limits: {nvidia.com/gpu: %d}}}], %s}}"
        .formatted(gpus, spec);
  }

  /** A Job under Volcano with all its pods, none placed, and its PodGroup. */
  public StuckCluster gang(String name, int pods, int gpusEach) {
    return gang(name, pods, gpusEach, "");
  }

  public StuckCluster gang(String name, int pods, int gpusEach, String podSpec) {
    return job(name, pods, gpusEach, podSpec).pods("Job", name, pods, pods);
  }

  public StuckCluster job(String name, int pods, int gpusEach, String podSpec) {
    return add(
        "batch/v1",
        "Job",
        name,
        "spec: {parallelism: %1$d, completions: %1$d, template: %2$s}"
            .formatted(pods, template(gpusEach, "restartPolicy: Never, " + podSpec)));
  }

  public StuckCluster statefulSet(String name, int pods, int gpusEach, int minimum) {
    return add(
            "apps/v1",
            "StatefulSet",
            name,
            "spec: {replicas: %d, podManagementPolicy: Parallel, selector: {matchLabels: {app: x}}, template: %s}"
                .formatted(pods, template(gpusEach, "")))
        .pods("StatefulSet", name, pods, minimum);
  }

  /** Pods NAME-0 and so on from the owner's template, stamped and released, and their PodGroup. */
  public StuckCluster pods(String kind, String name, int count, int minimum) {
    ObjectNode owner = find(kind, name);
    String group = "";
    for (int i = 0; i < count; i++) {
      add("v1", "Pod", name + "-" + i, "status: {phase: Pending}");
      ObjectNode pod = find("Pod", name + "-" + i);
      pod.set("spec", owner.at("/spec/template/spec").deepCopy());
      pod.withObject("/metadata")
          .set("labels", owner.at("/spec/template/metadata/labels").deepCopy());
      pod.withArray("/metadata/ownerReferences")
          .addObject()
          .put("apiVersion", owner.path("apiVersion").asText())
          .put("kind", kind)
          .put("name", Meta.name(Field.of(owner)))
          .put("uid", Meta.uid(Field.of(owner)))
          .put("controller", true);
      group = Known.REGISTRY.membership(Field.of(pod)).orElseThrow().groupName(Level.WORKLOAD);
      pod.withObject("/metadata/labels").put(Keys.GROUP, group);
      pod.withObject("/metadata/annotations")
          .put(Keys.PROVIDER, "volcano")
          .put(Keys.POD_GROUP_NAME, group)
          .put(Volcano.GROUP_NAME, group);
      says(
          name + "-" + i,
          "pod group is not ready, %d Pending, %d minAvailable".formatted(count, minimum));
    }
    add(
        "scheduling.volcano.sh/v1beta1",
        "PodGroup",
        name,
        "spec: {minMember: %d}".formatted(minimum));
    find("PodGroup", name).withObject("/metadata").put("name", group);
    return this;
  }

  /** Runs the first pods of a workload on these nodes. */
  public StuckCluster place(String name, int... nodes) {
    for (int i = 0; i < nodes.length; i++) {
      edit(
          "Pod",
          name + "-" + i,
          "spec: {nodeName: n%d}, status: {phase: Running, conditions: []}".formatted(nodes[i]));
    }
    return this;
  }

  /** A running pod of another namespace, and of no gang, on each of these nodes. */
  public StuckCluster occupy(int gpusEach, int... nodes) {
    for (int node : nodes) {
      add(
          "v1",
          "Pod",
          "elsewhere/on-" + node,
          "spec: {nodeName: n%d, containers: [{resources: {limits: {nvidia.com/gpu: %d}}}]}, status: {phase: Running}"
              .formatted(node, gpusEach));
    }
    return this;
  }

  /** The scheduler's message on a pod. */
  public StuckCluster says(String pod, String message) {
    find("Pod", pod)
        .withObject("/status")
        .putArray("conditions")
        .addObject()
        .put("type", "PodScheduled")
        .put("status", "False")
        .put("message", message);
    return this;
  }

  /** An Event of five minutes ago. */
  public StuckCluster event(String kind, String name, String type, String reason, String message) {
    String own = "event-" + objects.size();
    add(
        "v1",
        "Event",
        own,
        "type: %s, reason: %s, lastTimestamp: '2026-01-01T11:55:00Z', involvedObject: {apiVersion: %s, kind: %s, name: %s, uid: %s-%s}"
            .formatted(
                type,
                reason,
                find(kind, name).path("apiVersion").asText(),
                kind,
                name,
                kind,
                name));
    find("Event", own).put("message", message);
    return this;
  }

  public StuckCluster quota(int used, int hard) {
    return add(
        "v1",
        "ResourceQuota",
        "gpus",
        "spec: {hard: {requests.nvidia.com/gpu: %2$d}}, status: {used: {requests.nvidia.com/gpu: %1$d}, hard: {requests.nvidia.com/gpu: %2$d}}"
            .formatted(used, hard));
  }

  /** Merges the inside of a YAML map into an object. A PodGroup goes by its workload's name. */
  public StuckCluster edit(String kind, String name, String patch) {
    merge(find(kind, name), Fixtures.tree("{" + patch + "}"));
    return this;
  }

  private static void merge(ObjectNode target, JsonNode patch) {
    patch
        .properties()
        .forEach(
            entry -> {
              if (entry.getValue().isNull()) {
                target.remove(entry.getKey());
              } else if (entry.getValue().isObject()
                  && target.get(entry.getKey()) instanceof ObjectNode inner) {
                merge(inner, entry.getValue());
              } else {
                target.set(entry.getKey(), entry.getValue());
              }
            });
  }

  public StuckCluster without(String kind) {
    objects.removeIf(object -> object.path("kind").asText().equals(kind));
    return this;
  }

  public ObjectNode find(String kind, String name) {
    return objects.stream()
        .filter(object -> object.at("/metadata/uid").asText().equals(kind + "-" + name))
        .findFirst()
        .orElseThrow();
  }

  public String groupOf(String name) {
    return Meta.name(Field.of(find("PodGroup", name)));
  }

  public List<Field> objects() {
    return objects.stream().map(Field::of).toList();
  }

  public Context context() {
    return Known.context(
        Settings.DEFAULTS,
        new ObjectsView(Known.REGISTRY, objects(), Fixtures.NAMESPACE, ClusterView.BLIND));
  }

  public Diagnosis why(String kind, String name) {
    return Diagnosis.of(Field.of(find(kind, name)), context(), NOW, Map::of);
  }
}
