package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How far a pod has come, the states that explain most first. */
enum PodState {
  GATED("gated"),
  UNSCHEDULED("without a node"),
  TROUBLED("failing to start"),
  STARTING("starting"),
  FAILED("failed"),
  TERMINATING("terminating"),
  RUNNING("running"),
  SUCCEEDED("succeeded");

  private static final Set<String> ORDINARY_WAITS =
      Set.of("", "ContainerCreating", "PodInitializing");

  private final String words;

  PodState(String words) {
    this.words = words;
  }

  static PodState of(Field pod) {
    Field phase = pod.get("status", "phase");
    if (Pods.isFinished(pod)) {
      return phase.is("Succeeded") ? SUCCEEDED : FAILED;
    }
    if (Meta.isTerminating(pod)) {
      return TERMINATING;
    }
    if (trouble(pod).isPresent()) {
      return TROUBLED;
    }
    // An offloaded pod runs at its site while it is still gated here.
    if (phase.is("Running")) {
      return RUNNING;
    }
    if (!Pods.gates(pod).isEmpty()) {
      return GATED;
    }
    return Pods.hasNode(pod) ? STARTING : UNSCHEDULED;
  }

  /** What keeps a container from running, such as "container main is in ImagePullBackOff". */
  static Optional<String> trouble(Field pod) {
    return Stream.of("initContainerStatuses", "containerStatuses")
        .flatMap(list -> pod.get("status", list).items().stream())
        .filter(status -> !ORDINARY_WAITS.contains(status.get("state", "waiting", "reason").text()))
        .findFirst()
        .map(
            status ->
                "container %s is in %s"
                    .formatted(
                        status.get("name").text(),
                        status.get("state", "waiting", "reason").text()));
  }

  /** Whether the pod has neither failed nor been deleted. */
  boolean isLive() {
    return this != FAILED && this != TERMINATING;
  }

  boolean isWaiting() {
    return compareTo(STARTING) <= 0;
  }

  @Override
  public String toString() {
    return words;
  }
}
