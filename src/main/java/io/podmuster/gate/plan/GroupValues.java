package io.podmuster.gate.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Resources;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/**
 * The values of a PodGroup that Podmuster keeps in step with its workload. A null says that a key
 * is to go; keys that are not mentioned belong to others.
 */
public final class GroupValues {
  private static final String MIN_RESOURCES = "minResources";

  /** A number that was built and one that was parsed differ in their type alone. */
  private static final Comparator<JsonNode> BY_TEXT = Comparator.comparing(JsonNode::toString);

  public final ObjectNode labels = Json.object();
  public final ObjectNode annotations = Json.object();
  public final ObjectNode spec = Json.object();

  /** Only for an API that keeps the status in the main resource. */
  public final ObjectNode status = Json.object();

  /** For a group without active pods, which reserves nothing and will start anew. */
  static GroupValues ofIdle(Field group) {
    GroupValues values = new GroupValues().minResources(Resources.NONE);
    if (StartRecord.of(group).started()) {
      new StartRecord(Map.of(), false).writeTo(values.annotations);
    }
    return values;
  }

  public GroupValues minResources(Resources resources) {
    return set(MIN_RESOURCES, resources.toJson());
  }

  /** Sets a field of the spec, or removes it in place of an empty value. */
  public GroupValues set(String field, JsonNode value) {
    spec.set(field, value.isEmpty() ? null : value);
    return this;
  }

  void fill(ObjectNode group) {
    fill(group.withObject("/metadata/labels"), labels);
    fill(group.withObject("/metadata/annotations"), annotations);
    fill(group.withObject("/spec"), spec);
  }

  private static void fill(ObjectNode target, ObjectNode values) {
    values.properties().stream()
        .filter(value -> !value.getValue().isNull())
        .forEach(value -> target.set(value.getKey(), value.getValue()));
  }

  /** A merge patch that gives the group these values; empty if it has them. */
  Optional<ObjectNode> patchFor(Field group) {
    ObjectNode storedSpec = Json.object();
    group.get("spec").entries().forEach((key, value) -> storedSpec.set(key, value.node()));
    // Written out anew, so that 1.5Gi equals 1536Mi.
    if (storedSpec.has(MIN_RESOURCES)) {
      storedSpec.set(MIN_RESOURCES, Resources.of(group.get("spec", MIN_RESOURCES)).toJson());
    }
    ObjectNode patch = StoredFormat.patchOf(group);
    ObjectNode metadata = patch.withObjectProperty("metadata");
    addChanges(metadata, "labels", group.get("metadata", "labels").node(), labels);
    addChanges(metadata, "annotations", group.get("metadata", "annotations").node(), annotations);
    addChanges(patch, "spec", storedSpec, spec);
    addChanges(patch, "status", group.get("status").node(), status);
    return patch.size() + metadata.size() > 2 ? Optional.of(patch) : Optional.empty();
  }

  private static void addChanges(
      ObjectNode patch, String name, JsonNode stored, ObjectNode wanted) {
    for (Map.Entry<String, JsonNode> member : wanted.properties()) {
      JsonNode old = stored.path(member.getKey());
      JsonNode value = member.getValue();
      if (value.isNull() ? stored.hasNonNull(member.getKey()) : !value.equals(BY_TEXT, old)) {
        patch.withObjectProperty(name).set(member.getKey(), replacing(old, value));
      }
    }
  }

  /** A merge patch keeps the keys of a map that it does not name. */
  private static JsonNode replacing(JsonNode old, JsonNode value) {
    if (!value.isObject()) {
      return value;
    }
    ObjectNode whole = Json.object();
    old.fieldNames().forEachRemaining(whole::putNull);
    return whole.setAll((ObjectNode) value);
  }
}
