package io.podmuster.offload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.kube.OffloadKeys;
import io.podmuster.kube.Pods;
import io.podmuster.offload.plan.OffloadGroupKey;
import io.podmuster.offload.plan.OffloadSnapshot;
import io.podmuster.offload.plan.RemoteJob;
import io.podmuster.rules.offload.OffloadRules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/** Collects the pods of a group as they are read, with only what the plan needs of each. */
final class PodCollector {
  /** Of waiting pods. An ordinary one takes 6 to 8 KiB. */
  private static final long MOST_BYTES = 32 << 20;

  /** What a value costs in a tree, beside its text. */
  private static final long NODE_BYTES = 64;

  private static final int LONGEST_ANNOTATION = 2048;

  private final OffloadGroupKey group;
  private final Set<String> members;
  private final LongConsumer memory;
  private final Map<String, Field> pods = new HashMap<>();
  private long freeBytes;
  private long claimedBytes;

  PodCollector(OffloadGroupKey group, List<RemoteJob> jobs, LongConsumer memory) {
    this.group = group;
    this.members =
        jobs.stream()
            .flatMap(job -> job.members().stream())
            .map(RemoteJob.Member::uid)
            .collect(Collectors.toSet());
    this.memory = memory;
  }

  /** Takes the pod apart, so it must be the caller's own copy. */
  void add(Field pod) {
    boolean isClaimed =
        members.contains(Meta.uid(pod)) || pod.annotation(OffloadKeys.JOB_UID).isPresent();
    if (!isClaimed && (!OffloadSnapshot.isLive(pod) || isOverfull())) {
      return;
    }
    trim(pod);
    if (claimedBytes > MOST_BYTES && Pods.isFinished(pod)) {
      trimToIdentity(pod);
    }
    long size = weigh(pod.node());
    if (isClaimed) {
      claimedBytes += size;
    } else {
      freeBytes += size;
    }
    if (claimedBytes > 2 * MOST_BYTES) {
      throw new IllegalStateException(
          "the sent pods of %s take more than %d MiB, so the group is left alone until some are removed"
              .formatted(group, (2 * MOST_BYTES) >> 20));
    }
    memory.accept(size);
    pods.put(Meta.uid(pod), pod);
  }

  /** By UID. */
  Map<String, Field> pods() {
    return pods;
  }

  /** Whether waiting pods were left out. */
  boolean isOverfull() {
    return freeBytes > MOST_BYTES;
  }

  private static void trim(Field pod) {
    retain(
        pod.get("metadata"),
        "name",
        "generateName",
        "namespace",
        "uid",
        "resourceVersion",
        "creationTimestamp",
        "deletionTimestamp",
        "labels",
        "annotations",
        "ownerReferences",
        "finalizers");
    if (pod.get("metadata", "annotations").node() instanceof ObjectNode annotations) {
      annotations.removeIf(value -> value.asText().length() > LONGEST_ANNOTATION);
    }
    if (pod.get("spec", "volumes").node() instanceof ArrayNode volumes) {
      volumes.removeIf(volume -> OffloadRules.travels(Field.of(volume)));
    }
    retain(
        pod.get("spec"),
        "containers",
        "initContainers",
        "nodeName",
        "resourceClaims",
        "schedulingGates",
        "volumes");
    Pods.containers(pod).forEach(container -> retain(container, "name", "image"));
  }

  /** Enough to delete a pod at the site and let it go, though not to keep the end of its log. */
  private static void trimToIdentity(Field pod) {
    retain(
        pod.get("metadata"),
        "name",
        "namespace",
        "uid",
        "resourceVersion",
        "deletionTimestamp",
        "annotations",
        "finalizers");
    retain(pod.get("spec"), "containers");
    retain(pod.get("status"), "phase");
  }

  private static void retain(Field field, String... keys) {
    if (field.node() instanceof ObjectNode object) {
      object.retain(keys);
    }
  }

  private static long weigh(JsonNode node) {
    long size = NODE_BYTES + (node.isTextual() ? node.textValue().length() : 0);
    for (Map.Entry<String, JsonNode> member : node.properties()) {
      size += member.getKey().length();
    }
    for (JsonNode child : node) {
      size += weigh(child);
    }
    return size;
  }
}
