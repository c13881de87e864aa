package io.podmuster.admission;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.Workload;
import java.util.List;
import java.util.stream.Stream;

/** Tells the updates that are not judged at all, and those that resize a workload. */
final class Updates {
  private Updates() {}

  /** Whether the update lets go of the object, or changes nothing that a rule reads. */
  static boolean isHarmless(Field object, Field old) {
    if (same(object, old, "/spec")
        && same(object, old, "/metadata/labels")
        && same(object, old, "/metadata/annotations")) {
      return true;
    }
    // Whoever lifts a gate also writes labels or a node selector, and an operator that drops its
    // finalizer may rewrite the spec through older types.
    return Pods.gates(object).size() < Pods.gates(old).size()
        || (Meta.isTerminating(old) && finalizers(object) < finalizers(old));
  }

  static boolean resizes(List<Workload> now, List<Workload> before) {
    return !sizes(now).equals(sizes(before));
  }

  private static List<Long> sizes(List<Workload> workloads) {
    return workloads.stream()
        .flatMap(workload -> workload.podSets().stream())
        .flatMap(set -> Stream.of(set.count().value(), set.replicas().value()))
        .toList();
  }

  private static int finalizers(Field object) {
    return object.get("metadata", "finalizers").node().size();
  }

  private static boolean same(Field object, Field old, String pointer) {
    return object.node().at(pointer).equals(old.node().at(pointer));
  }
}
