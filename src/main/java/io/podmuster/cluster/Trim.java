package io.podmuster.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.settings.Settings;
import io.podmuster.workload.Concern;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Drops from an object what nobody reads from a cache. */
public final class Trim {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
  private static final Set<Kind> CORE_WORKLOADS =
      Set.of(Kinds.JOB, Kinds.CRON_JOB, Kinds.DEPLOYMENT, Kinds.REPLICA_SET, Kinds.STATEFUL_SET);
  private static final List<String> POD_SPEC =
      List.of(
          "containers",
          "initContainers",
          "nodeName",
          "overhead",
          "priorityClassName",
          "resources",
          "schedulerName",
          "schedulingGates",
          "schedulingGroup");
  private static final List<String> CONTAINER = List.of("name", "resources", "restartPolicy");
  private static final List<String> IDENTITY =
      List.of(
          "name", "namespace", "uid", "resourceVersion", "ownerReferences", "deletionTimestamp");

  private Trim() {}

  /** Changes the object in place. */
  public static Field forCache(Kind kind, Field object) {
    JsonNode root = object.node();
    remove(root.path("metadata"), "managedFields");
    remove(root.path("metadata").path("annotations"), LAST_APPLIED);
    if (kind.equals(Kinds.POD)) {
      retain(root.path("spec"), POD_SPEC);
      root.path("spec").path("containers").forEach(container -> retain(container, CONTAINER));
      root.path("spec").path("initContainers").forEach(container -> retain(container, CONTAINER));
      retain(root.path("status"), List.of("phase"));
    } else if (CORE_WORKLOADS.contains(kind) && !Concern.covers(object, Settings.DEFAULTS)) {
      // Most of a cluster's Deployments and Jobs are none of Podmuster's business.
      retain(root, List.of("apiVersion", "kind", "metadata"));
      retain(root.path("metadata"), IDENTITY);
    }
    return object;
  }

  /**
   * Makes a tree that nobody has seen yet use the other's nodes wherever the two are equal. The
   * pods of a workload differ in little but their names.
   */
  static void share(JsonNode fresh, JsonNode other) {
    if (fresh instanceof ObjectNode object && other.isObject()) {
      for (Map.Entry<String, JsonNode> member : object.properties()) {
        JsonNode twin = other.path(member.getKey());
        if (member.getValue().equals(twin)) {
          member.setValue(twin);
        } else {
          share(member.getValue(), twin);
        }
      }
    }
  }

  private static void retain(JsonNode node, List<String> members) {
    if (node instanceof ObjectNode object) {
      object.retain(members);
    }
  }

  private static void remove(JsonNode node, String member) {
    if (node instanceof ObjectNode object) {
      object.remove(member);
    }
  }
}
