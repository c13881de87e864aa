package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import java.util.List;
import org.jspecify.annotations.NullMarked;

/** Tells the changes of a pod that can alter a decision from its kubelet's steady reports. */
@NullMarked
public final class PodChanges {
  private static final List<String> METADATA =
      List.of("uid", "deletionTimestamp", "ownerReferences", "labels", "annotations");

  private PodChanges() {}

  public static boolean matter(Field before, Field after) {
    return OwnerChanges.differ(before.get("metadata"), after.get("metadata"), METADATA)
        || OwnerChanges.differ(before, after, List.of("spec"))
        || OwnerChanges.differ(before.get("status"), after.get("status"), List.of("phase"));
  }
}
