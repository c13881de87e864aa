package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.Registry;
import io.podmuster.model.WorkloadKind;
import java.util.List;
import java.util.Optional;

/** Tells the changes of an owner that can alter a decision from the steady churn of its status. */
public final class OwnerChanges {
  private static final List<String> METADATA =
      List.of("uid", "generation", "deletionTimestamp", "ownerReferences", "labels", "annotations");
  private static final List<String> STATUS =
      List.of(
          "observedGeneration",
          "replicas",
          "updatedReplicas",
          "currentRevision",
          "updateRevision",
          "succeeded",
          "failedIndexes",
          "uncountedTerminatedPods");

  private OwnerChanges() {}

  public static boolean matter(Field before, Field after, Registry registry) {
    Optional<WorkloadKind> kind = registry.definitionFor(after.or(before));
    Lifecycle lifecycle = kind.map(WorkloadKind::lifecycle).orElse(Lifecycle.USUAL);
    return differ(before.get("metadata"), after.get("metadata"), METADATA)
        || differ(before.get("status"), after.get("status"), STATUS)
        || lifecycle.isFinished(before) != lifecycle.isFinished(after)
        || kind.filter(each -> each.resizing().hasProgressed(before, after)).isPresent();
  }

  /** Whether the change can make unverified pods of the pods that were found to be this owner's. */
  public static boolean disown(Field before, Field after) {
    return before.isPresent()
        && differ(
            before.get("metadata"),
            after.get("metadata"),
            List.of("uid", "deletionTimestamp", "ownerReferences"));
  }

  static boolean differ(Field before, Field after, List<String> members) {
    return members.stream()
        .anyMatch(name -> !before.get(name).node().equals(after.get(name).node()));
  }
}
