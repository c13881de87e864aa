package io.podmuster.offload.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.offload.plan.RemoteJob.Outcome;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes the status that a kubelet would, for a pod that runs at a site. */
public final class PodStatusMirror {
  private static final String STATUSES = "containerStatuses";

  private PodStatusMirror() {}

  /**
   * Kubernetes itself fails a pod that is being deleted. If its namespace goes too, Podmuster may
   * have lost the right to, and must not wait for it.
   */
  static boolean isOpen(Field pod) {
    return !Pods.isFinished(pod) && !Meta.isTerminating(pod);
  }

  /** An answer that leaves out a container is never an end. */
  static Outcome outcome(RemoteJob.Member member, ReportedStatus lastReport) {
    Field reported = lastReport.status().get("containers");
    return outcome(
        member.containers().stream().map(name -> named(reported, name).get("state")).toList());
  }

  /** The patch that brings a pod in line with the site's report, if it needs one. */
  static Optional<PodPatch> follow(
      Field pod, ReportedStatus lastReport, RemoteJob job, Instant now) {
    if (!isOpen(pod) || !lastReport.isKnown()) {
      return Optional.empty();
    }
    ArrayNode containers = Json.array();
    for (Field container : pod.get("spec", "containers").items()) {
      containers.add(
          followed(
              container, pod.get("status", STATUSES), lastReport.status().get("containers"), now));
    }
    List<Field> statuses = Field.of(containers).items();
    List<Field> states = statuses.stream().map(container -> container.get("state")).toList();
    boolean started =
        pod.get("status", "phase").is("Running")
            || states.stream().anyMatch(state -> state.get("running").isPresent());
    String phase =
        switch (outcome(states)) {
          case SUCCEEDED -> "Succeeded";
          case FAILED -> "Failed";
          case NONE -> started ? "Running" : "Pending";
        };
    if (pod.get("status", "phase").is(phase)
        && gist(statuses).equals(gist(pod.get("status", STATUSES).items()))) {
      return Optional.empty();
    }
    boolean ready = statuses.stream().allMatch(container -> container.get("ready").isTrue());
    ObjectNode status =
        Json.object()
            .put("phase", phase)
            .put("startTime", pod.get("status", "startTime").textOr(ContainerStates.time(now)));
    status.set(STATUSES, containers);
    Map<String, ObjectNode> conditions = conditions(pod, ready, now);
    set(conditions, "PodScheduled", false, now)
        .put("reason", "Offloaded")
        .put("message", "The pod was sent to endpoint " + job.endpoint() + " and gets no node.");
    set(conditions, "Initialized", !phase.equals("Pending"), now);
    status.putArray("conditions").addAll(conditions.values());
    return Optional.of(PodPatch.status(pod, status));
  }

  /** Fails a pod that has not finished, and that runs nowhere. */
  static PodPatch fail(Field pod, JobCause cause, Instant now) {
    ObjectNode status =
        stopped(pod, cause, Map.of(), now)
            .put("phase", "Failed")
            .put("reason", cause.reason())
            .put("message", cause.message());
    return PodPatch.status(pod, status);
  }

  /** The containers whose logs have not been kept yet. */
  public static List<String> withoutLogTail(Field pod) {
    return pod.get("status", STATUSES).items().stream()
        .filter(
            container ->
                container.get("state", "waiting").isAbsent()
                    && container.get("state", "terminated", "message").isAbsent())
        .map(container -> container.get("name").text())
        .toList();
  }

  /** Keeps the end of each container's log as its termination message. The phase stays. */
  public static PodPatch keepLogTails(
      Field pod, JobCause cause, Map<String, String> tails, Instant now) {
    // There is no second try, and the owner of a pod that has just failed is busy changing it.
    return PodPatch.status(pod, stopped(pod, cause, tails, now)).evenIfChanged();
  }

  private static ObjectNode stopped(
      Field pod, JobCause cause, Map<String, String> tails, Instant now) {
    ObjectNode status = Json.object();
    ArrayNode containers = status.putArray(STATUSES);
    for (Field container : pod.get("spec", "containers").items()) {
      String name = container.get("name").text();
      ObjectNode state =
          ContainerStates.stopped(
              named(pod.get("status", STATUSES), name).get("state"), cause, now);
      if (tails.containsKey(name)) {
        state.withObjectProperty("terminated").put("message", tails.get(name));
      }
      containers.add(containerStatus(container, state, false));
    }
    status.putArray("conditions").addAll(conditions(pod, false, now).values());
    return status;
  }

  private static ObjectNode followed(Field container, Field current, Field reported, Instant now) {
    String name = container.get("name").text();
    Field before = named(current, name);
    Field report = named(reported, name);
    JsonNode state = ContainerStates.next(before.get("state"), report.get("state"), now);
    return containerStatus(
        container, state, state.has("running") && report.or(before).get("ready").isTrue());
  }

  private static ObjectNode containerStatus(Field container, JsonNode state, boolean ready) {
    return Json.object()
        .put("name", container.get("name").text())
        .put("image", container.get("image").text())
        .put("imageID", "")
        .put("ready", ready)
        .put("started", state.has("running"))
        .put("restartCount", 0)
        .set("state", state);
  }

  private static Outcome outcome(List<Field> states) {
    if (states.isEmpty() || states.stream().anyMatch(state -> state.get("terminated").isAbsent())) {
      return Outcome.NONE;
    }
    return states.stream().allMatch(state -> ContainerStates.exitCode(state.get("terminated")) == 0)
        ? Outcome.SUCCEEDED
        : Outcome.FAILED;
  }

  /** What of a container's status can change, without the defaults that the API server adds. */
  private static List<Object> gist(List<Field> statuses) {
    return statuses.stream()
        .<Object>map(
            container -> List.of(container.get("ready").isTrue(), container.get("state").node()))
        .toList();
  }

  private static Map<String, ObjectNode> conditions(Field pod, boolean ready, Instant now) {
    Map<String, ObjectNode> conditions = new LinkedHashMap<>();
    for (Field condition : pod.get("status", "conditions").items()) {
      conditions.put(condition.get("type").text(), condition.node().deepCopy());
    }
    set(conditions, "ContainersReady", ready, now);
    set(conditions, "Ready", ready, now);
    return conditions;
  }

  private static ObjectNode set(
      Map<String, ObjectNode> conditions, String type, boolean holds, Instant now) {
    String status = holds ? "True" : "False";
    ObjectNode condition =
        conditions.computeIfAbsent(type, unused -> Json.object().put("type", type));
    if (!condition.path("status").asText().equals(status)) {
      condition.put("status", status).put("lastTransitionTime", ContainerStates.time(now));
    }
    return condition;
  }

  private static Field named(Field list, String name) {
    return list.named(name).orElse(Field.ABSENT);
  }
}
