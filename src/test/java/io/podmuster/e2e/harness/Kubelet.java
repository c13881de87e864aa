package io.podmuster.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Fixtures;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Plays the kubelet's part for the pods of one namespace. No container runs. */
public final class Kubelet {
  private final Api api;
  private final ScheduledExecutorService background = Executors.newSingleThreadScheduledExecutor();

  Kubelet(Api api) {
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

  private void sync() {
    for (JsonNode pod :
        api.request("GET", api.path(Kinds.POD, "?fieldSelector=spec.nodeName!%3D"))
            .body()
            .path("items")) {
      String name = pod.at("/metadata/name").asText();
      String phase = pod.at("/status/phase").asText();
      if (pod.path("metadata").has("deletionTimestamp")) {
        if (phase.equals("Pending") || phase.equals("Running")) {
          setPhase(name, "Failed");
        }
        // The uid spares a successor of the same name.
        api.request(
            "DELETE",
            api.path(Kinds.POD, name),
            "application/json",
            "{\"gracePeriodSeconds\":0,\"preconditions\":{\"uid\":"
                + pod.at("/metadata/uid")
                + "}}");
      } else if (phase.equals("Pending")) {
        setPhase(name, "Running");
      }
    }
  }

  private Answer setPhase(String pod, String phase) {
    return api.request(
        "PATCH",
        api.path(Kinds.POD, pod + "/status"),
        Api.STRATEGIC_PATCH,
        Fixtures.tree(
                "status: {phase: %s, conditions: [{type: Ready, status: '%s', lastTransitionTime: '%s'}]}"
                    .formatted(phase, phase.equals("Running") ? "True" : "False", Instant.now()))
            .toString());
  }
}
