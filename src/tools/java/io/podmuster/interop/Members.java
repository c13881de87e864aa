package io.podmuster.interop;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;

/** What the scenarios ask of a pod. */
final class Members {
  private Members() {}

  static boolean isActive(Field pod) {
    return !Pods.isFinished(pod) && !Meta.isTerminating(pod);
  }

  static boolean hasGpus(Field pod) {
    return Pods.containers(pod).get(0).get("resources", "limits").isPresent();
  }

  /** Whether its scheduler has tried to place it, and has not. */
  static boolean isTurnedDown(Field pod) {
    Field scheduled = scheduled(pod);
    return !Pods.hasNode(pod)
        && Pods.gates(pod).isEmpty()
        && scheduled.get("status").is("False")
        && !scheduled.get("reason").is("SchedulingGated");
  }

  static String describe(Field pod) {
    return "Pod %s %s%s, group %s: %s"
        .formatted(
            Meta.name(pod),
            pod.get("status", "phase").text(),
            Meta.isTerminating(pod) ? " and terminating" : "",
            pod.label(Keys.GROUP).textOr("none"),
            Pods.hasNode(pod)
                ? "on " + pod.get("spec", "nodeName").text()
                : Pods.gates(pod) + " " + scheduled(pod).get("message").text());
  }

  private static Field scheduled(Field pod) {
    return pod.get("status", "conditions").items().stream()
        .filter(condition -> condition.get("type").is("PodScheduled"))
        .findFirst()
        .orElse(Field.ABSENT);
  }
}
