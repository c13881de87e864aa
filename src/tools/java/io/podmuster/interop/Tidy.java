package io.podmuster.interop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Meta;
import io.podmuster.testing.Recording;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes a recording short and repeatable: it keeps what tells who a pod is and what it requests,
 * and gives uids, random names and hashes fixed values.
 */
final class Tidy {
  private static final String RAY_REPLICA = "ray.io/worker-group-replica-";
  private static final List<String> HASHES =
      List.of(LwsKeys.REVISION, "controller-revision-hash", "disaggregatedset.x-k8s.io/revision");

  private final Map<String, ObjectNode> byUid = new HashMap<>();
  private final Map<String, String> fixed = new LinkedHashMap<>();

  Tidy(List<ObjectNode> objects) {
    objects.forEach(object -> byUid.put(Meta.uid(Field.of(object)), object));
  }

  /** Every owner comes before what it owns. */
  List<JsonNode> objects() {
    List<ObjectNode> sorted =
        byUid.values().stream()
            .sorted(Comparator.comparing(this::depth).thenComparing(Tidy::identity))
            .toList();
    sorted.forEach(object -> learn(Field.of(object)));
    return sorted.stream().map(object -> Json.parse(fix(trim(object).toString()))).toList();
  }

  private int depth(ObjectNode object) {
    ObjectNode owner = byUid.get(Meta.controller(Field.of(object)).get("uid").text());
    return owner == null ? 0 : depth(owner) + 1;
  }

  /** Tells siblings apart without their random suffixes. */
  private static String identity(ObjectNode object) {
    JsonNode metadata = object.path("metadata");
    return object.path("kind").asText()
        + (hasRandomName(Field.of(object)) ? metadata.path("generateName") : metadata.path("name"))
        + metadata.path("labels").path(RAY_REPLICA + "index")
        + metadata.path("labels").path("ray.io/replica-host-index");
  }

  private static boolean hasRandomName(Field object) {
    return object.get("metadata", "generateName").isPresent()
        && !Meta.controller(object).get("kind").is("StatefulSet");
  }

  private void learn(Field object) {
    String name = Meta.name(object);
    String prefix = object.get("metadata", "generateName").text();
    if (Meta.controller(object).get("kind").is("RayJob")) {
      fixed.put(name, Meta.controller(object).get("name").text() + "-a");
    } else if (hasRandomName(object)) {
      long siblings = fixed.keySet().stream().filter(other -> other.startsWith(prefix)).count();
      fixed.put(name, fix(prefix) + (char) ('a' + siblings));
    }
    for (String label : HASHES) {
      String value = object.label(label).text();
      if (!value.isEmpty()) {
        fixed.putIfAbsent(value.substring(value.lastIndexOf('-') + 1), "rev1");
      }
    }
    if (object.label(RAY_REPLICA + "name").isPresent()) {
      fixed.put(
          object.label(RAY_REPLICA + "name").text(),
          object.label("ray.io/group").text() + "-r" + object.label(RAY_REPLICA + "index").text());
    }
    fixed.put(Meta.uid(object), Recording.uid(object.get("kind").text(), fix(name)));
  }

  private String fix(String text) {
    String result = text;
    for (String found :
        fixed.keySet().stream().sorted(Comparator.comparing(String::length).reversed()).toList()) {
      result = result.replace(found, fixed.get(found));
    }
    return result;
  }

  private static ObjectNode trim(ObjectNode object) {
    ObjectNode result = Json.object();
    List.of("apiVersion", "kind", "metadata", "spec")
        .forEach(field -> result.set(field, object.get(field).deepCopy()));
    result
        .withObjectProperty("metadata")
        .retain("name", "uid", "labels", "annotations", "ownerReferences");
    for (JsonNode pod : result.findParents("containers")) {
      ((ObjectNode) pod)
          .retain(
              "schedulerName",
              "schedulingGates",
              "restartPolicy",
              "hostname",
              "subdomain",
              "initContainers",
              "containers");
      List.of("initContainers", "containers")
          .forEach(
              list ->
                  pod.path(list)
                      .forEach(
                          container ->
                              ((ObjectNode) container)
                                  .retain("name", "image", "restartPolicy", "resources")));
    }
    return result;
  }
}
