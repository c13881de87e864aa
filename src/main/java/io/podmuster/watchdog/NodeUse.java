package io.podmuster.watchdog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.why.Occupants;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What the cached pods request on each node, kept up as they come and go. For one thread. */
final class NodeUse {
  private final Map<String, Resources> byNode = new HashMap<>();

  void add(Field pod) {
    count(pod, 1);
  }

  void remove(Field pod) {
    count(pod, -1);
  }

  private void count(Field pod, long sign) {
    if (Pods.hasNode(pod) && !Pods.isFinished(pod)) {
      byNode.compute(
          pod.get("spec", "nodeName").text(),
          (unused, before) -> {
            Resources sum =
                Objects.requireNonNullElse(before, Resources.NONE)
                    .plus(Resources.ofPod(pod).times(sign));
            Resources rest = sum.only(name -> sum.get(name).signum() != 0);
            return rest.isEmpty() ? null : rest;
          });
    }
  }

  /**
   * One pod for each node stands for all that are on it. Pods without a group are not among them.
   */
  Occupants occupants() {
    List<Field> pods = new ArrayList<>();
    byNode.forEach(
        (node, requests) -> {
          ObjectNode pod = Json.object();
          pod.putObject("spec")
              .put("nodeName", node)
              .putArray("containers")
              .addObject()
              .putObject("resources")
              .set("requests", requests.toJson());
          pods.add(Field.of(pod));
        });
    return new Occupants(pods, false);
  }
}
