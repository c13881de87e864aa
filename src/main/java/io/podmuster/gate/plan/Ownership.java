package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.OwnerChain;
import java.util.List;

/** How a stored PodGroup stands to the workload whose pods name it. */
enum Ownership {
  OWN,
  /** The workload's, but unmarked or in a later release's format: it is used and left as it is. */
  UNREADABLE,
  /** Podmuster's, left behind by a workload that was deleted without its dependants. */
  ORPHAN,
  /** Podmuster's, of an earlier workload of the same name. */
  PREDECESSOR,
  FOREIGN;

  static Ownership of(Field group, OwnerChain owners) {
    Field controller = Meta.controller(group);
    boolean marked = StoredFormat.isPodmusters(group);
    List<Field> workloads = owners.workloads();
    if (workloads.isEmpty()) {
      boolean ours = controller.isAbsent() && group.annotation(StoredFormat.FORMAT).isPresent();
      return ours ? (marked ? OWN : UNREADABLE) : FOREIGN;
    }
    if (workloads.stream().anyMatch(workload -> controller.get("uid").is(Meta.uid(workload)))) {
      return marked ? OWN : UNREADABLE;
    }
    if (!marked) {
      return FOREIGN;
    }
    if (Kinds.REPLICA_SET.describes(controller)
        && controller.get("uid").is(Meta.uid(owners.nearest()))) {
      // Made before a Deployment adopted the ReplicaSet.
      return OWN;
    }
    if (controller.isPresent()
        && controller.get("uid").is(Meta.controller(owners.top()).get("uid").text())) {
      // Made while the workload's parent could still be read.
      return OWN;
    }
    if (group.get("metadata", "ownerReferences").items().isEmpty()) {
      return ORPHAN;
    }
    boolean namesake =
        workloads.stream()
            .anyMatch(
                workload ->
                    controller.get("name").is(Meta.name(workload))
                        && controller.get("kind").is(workload.get("kind").text()));
    return namesake ? PREDECESSOR : FOREIGN;
  }

  boolean isOwn() {
    return this == OWN;
  }
}
