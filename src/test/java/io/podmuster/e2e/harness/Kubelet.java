package io.podmuster.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Fixtures;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Plays the kubelet's part for the pods of one namespace. No container runs. */
public final class Kubelet {
  private final Api api;
  private final ScheduledExecutorService background = Executors.newSingleThreadScheduledExecutor();

  public Kubelet(Api api) {
    this.api = api;
  }

  /** Until the test ends, makes bound pods ready and lets deleted ones go. */
  public void automate() {
    background.scheduleWithFixedDelay(this::sync, 0, 200, TimeUnit.MILLISECONDS);
  }

  public void makeReady(String pod) {
    setPhase(pod, "Running").succeeded();
  }

  public void succeed(String pod) {
    setPhase(pod, "Succeeded").succeeded();
  }

  public void fail(String pod) {
    setPhase(pod, "Failed").succeeded();
  }

  void stop() {
    background.shutdownNow();
  }

  /**
   * Makes a bound pod ready, or lets a deleted one go. A pod that has changed since is left alone.
   */
  public void advance(JsonNode pod) {
    String name = pod.at("/metadata/name").asText();
    String phase = pod.at("/status/phase").asText();
    JsonNode version = pod.at("/metadata/resourceVersion");
    if (!pod.path("metadata").has("deletionTimestamp")) {
      if (phase.equals("Pending")) {
        patchStatus(
            name, status("Running").set("metadata", Json.object().set("resourceVersion", version)));
      }
      return;
    }
    // The uid spares a successor of the same name.
    JsonNode uid = Json.object().set("uid", pod.at("/metadata/uid"));
    if (phase.equals("Pending") || phase.equals("Running")) {
      patchStatus(name, status("Failed").set("metadata", uid));
    }
    if (pod.at("/metadata/deletionGracePeriodSeconds").asInt() == 0) {
      return;
    }
    api.request(
        "DELETE",
        api.path(Kinds.POD, name),
        "application/json",
        Json.object().put("gracePeriodSeconds", 0).set("preconditions", uid).toString());
  }

  private void sync() {
    api.request("GET", api.path(Kinds.POD, "?fieldSelector=spec.nodeName!%3D"))
        .body()
        .path("items")
        .forEach(this::advance);
  }

  private Answer setPhase(String pod, String phase) {
    return patchStatus(pod, status(phase));
  }

  private Answer patchStatus(String pod, JsonNode patch) {
    return api.request(
        "PATCH", api.path(Kinds.POD, pod + "/status"), Api.STRATEGIC_PATCH, patch.toString());
  }

  private static ObjectNode status(String phase) {
    return Fixtures.tree(
        "status: {phase: %s, conditions: [{type: Ready, status: '%s', lastTransitionTime: '%s'}]}"
            .formatted(phase, phase.equals("Running") ? "True" : "False", Instant.now()));
  }
}
