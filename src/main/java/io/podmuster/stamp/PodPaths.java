package io.podmuster.stamp;

import io.podmuster.json.FieldPath;
import io.podmuster.json.Json;
import io.podmuster.json.JsonPatch;
import io.podmuster.kube.Pods;

/** Places in a pod that several stamps write. */
public final class PodPaths {
  public static final FieldPath SPEC = FieldPath.of("spec");

  private static final FieldPath LABELS = FieldPath.of("metadata", "labels");
  private static final FieldPath ANNOTATIONS = FieldPath.of("metadata", "annotations");
  private static final FieldPath GATES = SPEC.field("schedulingGates");

  private PodPaths() {}

  public static FieldPath label(String key) {
    return LABELS.key(key);
  }

  public static FieldPath annotation(String key) {
    return ANNOTATIONS.key(key);
  }

  /**
   * Adds a gate after any others, and says whether it did. Kubernetes refuses a gate beside a node
   * name.
   */
  public static boolean addGate(JsonPatch patch, String gate) {
    if (Pods.hasNode(patch.document()) || Pods.hasGate(patch.document(), gate)) {
      return false;
    }
    patch.append(GATES, Json.object().put("name", gate));
    return true;
  }
}
