package io.podmuster.offload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Meta;
import io.podmuster.kube.OffloadKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A pod as a status request names it. One is kept for each pod at a site, so it holds little.
 *
 * @param annotations those that a plugin may need to find the pod's job and files
 */
record PodReference(
    String namespace,
    String name,
    String uid,
    Map<String, String> annotations,
    List<String> containers,
    List<String> initContainers,
    boolean isRunning) {
  /** Plugins keep paths and flags in annotations, but also whole scripts. */
  private static final int MOST_ANNOTATION_CHARACTERS = 4096;

  static PodReference of(Field pod) {
    Map<String, String> annotations = new HashMap<>();
    int room = MOST_ANNOTATION_CHARACTERS;
    for (Map.Entry<String, Field> entry : pod.get("metadata", "annotations").entries().entrySet()) {
      String key = entry.getKey();
      int size = key.length() + entry.getValue().text().length();
      if (key.equals(OffloadKeys.JOB_UID)
          || (size <= room && (key.contains("vk.io/") || key.contains("interlink")))) {
        annotations.put(key, entry.getValue().text());
        room -= size;
      }
    }
    return new PodReference(
        Meta.namespace(pod),
        Meta.name(pod),
        Meta.uid(pod),
        Map.copyOf(annotations),
        names(pod.get("spec", "containers")),
        names(pod.get("spec", "initContainers")),
        pod.get("status", "phase").is("Running"));
  }

  ObjectNode toJson() {
    ObjectNode pod = Json.object().put("apiVersion", "v1").put("kind", "Pod");
    ObjectNode metadata =
        pod.putObject("metadata").put("namespace", namespace).put("name", name).put("uid", uid);
    annotations.forEach(metadata.putObject("annotations")::put);
    ObjectNode spec = pod.putObject("spec");
    containers.forEach(each -> spec.withArrayProperty("containers").addObject().put("name", each));
    initContainers.forEach(
        each -> spec.withArrayProperty("initContainers").addObject().put("name", each));
    // interLink answers from its cache unless the pod is said to be pending or running.
    pod.putObject("status").put("phase", isRunning ? "Running" : "Pending");
    return pod;
  }

  private static List<String> names(Field containers) {
    return containers.items().stream().map(container -> container.get("name").text()).toList();
  }
}
