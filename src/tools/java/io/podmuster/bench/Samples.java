package io.podmuster.bench;

import static io.podmuster.testing.Known.REGISTRY;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Keys;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Reviews;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.List;

/** The objects and reviews that the benchmark sends. */
final class Samples {
  private static final ObjectNode POD = object("pod.yaml");

  private Samples() {}

  static String text(String file) {
    return Scratch.read(Path.of("src/tools/resources/bench", file));
  }

  static ObjectNode object(String file) {
    return Fixtures.tree(text(file));
  }

  /**
   * As the API server sends it: with the requesting user, and with managedFields that cover the
   * object.
   */
  static String review(ObjectNode object) {
    ObjectNode fields = Json.object();
    fields.set(
        "f:metadata",
        owned(
            object
                .withObjectProperty("metadata")
                .deepCopy()
                .without(List.of("name", "namespace"))));
    fields.set(
        "f:spec", owned(object.withObjectProperty("spec").deepCopy().without("tolerations")));
    object
        .withObjectProperty("metadata")
        .putArray("managedFields")
        .addObject()
        .put("manager", "kube-controller-manager")
        .put("operation", "Update")
        .put("apiVersion", object.path("apiVersion").asText())
        .put("time", "2026-01-01T00:00:00Z")
        .put("fieldsType", "FieldsV1")
        .set("fieldsV1", fields);
    ObjectNode review = Reviews.toCreate(object);
    ObjectNode request = review.withObjectProperty("request");
    ObjectNode resource = request.withObjectProperty("kind").deepCopy().without("kind");
    resource.put("resource", REGISTRY.kindOf(Field.of(object)).orElseThrow().plural());
    request.set("resource", resource);
    request.set("requestResource", resource);
    request.set("requestKind", request.get("kind"));
    request.setAll(object("request.yaml"));
    return review.toString();
  }

  private static ObjectNode owned(JsonNode value) {
    ObjectNode fields = Json.object();
    value
        .properties()
        .forEach(member -> fields.set("f:" + member.getKey(), owned(member.getValue())));
    value
        .valueStream()
        .filter(item -> value.isArray() && item.has("name"))
        .forEach(item -> fields.set("k:{\"name\":" + item.get("name") + "}", owned(item)));
    return fields;
  }

  /**
   * The pod at this position of a LeaderWorkerSet with groups of 4, as a controller submits it. No
   * StatefulSet stands between them, since its controller would make pods of its own.
   */
  static ObjectNode member(JsonNode set, int position) {
    String setName = set.at("/metadata/name").asText();
    ObjectNode pod = POD.deepCopy();
    ObjectNode metadata =
        pod.withObjectProperty("metadata").put("name", memberName(setName, position));
    metadata.remove("namespace");
    metadata
        .withObjectProperty("labels")
        .put(LwsKeys.NAME, setName)
        .put(LwsKeys.GROUP_INDEX, Integer.toString(position / 4))
        .put(LwsKeys.WORKER_INDEX, Integer.toString(position % 4))
        .put(Keys.GANG, "workload");
    metadata
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", set.path("apiVersion").asText())
        .put("kind", set.path("kind").asText())
        .put("name", setName)
        .put("uid", set.at("/metadata/uid").asText())
        .put("controller", true);
    return pod;
  }

  static String memberName(String set, int position) {
    return set + "-" + position / 4 + (position % 4 == 0 ? "" : "-" + position % 4);
  }

  /** Makes the pod wait for a PodGroup that the benchmark creates. */
  static ObjectNode waitingFor(String podGroup, ObjectNode pod) {
    pod.withObject("/metadata/labels").put(Keys.GANG, "existing").put(Coscheduling.LABEL, podGroup);
    return pod;
  }

  static ObjectNode podGroup(String name) {
    ObjectNode group =
        Json.object()
            .put("apiVersion", Coscheduling.POD_GROUP.apiVersion())
            .put("kind", "PodGroup");
    group.putObject("metadata").put("name", name);
    group.putObject("spec").put("minMember", 4);
    return group;
  }
}
