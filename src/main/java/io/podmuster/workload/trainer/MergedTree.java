package io.podmuster.workload.trainer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Json;
import io.podmuster.json.Origins;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** A tree that is put together from several objects, and knows where each value came from. */
final class MergedTree {
  /** The lists that Kubernetes merges item by item, with the field that pairs the items. */
  private static final Map<String, String> MERGE_KEYS =
      Map.of(
          "replicatedJobs", "name",
          "containers", "name",
          "initContainers", "name",
          "schedulingGates", "name",
          "resourceClaims", "name",
          "volumes", "name",
          "imagePullSecrets", "name",
          "env", "name",
          "volumeMounts", "mountPath");

  private static final Set<String> MAPS =
      Set.of("labels", "annotations", "nodeSelector", "requests", "limits");

  private final Origins origins = new Origins();
  private final Field root = Field.computed(Json.object(), FieldPath.ROOT, origins);

  Field root() {
    return root;
  }

  /** Writes a copy of a value, if there is one. */
  void copy(Field parent, String member, Field value) {
    if (value.isPresent()) {
      set(parent, member, value.node().deepCopy(), value.path());
    }
  }

  void set(Field parent, String member, JsonNode value, FieldPath origin) {
    if (parent.node() instanceof ObjectNode object) {
      object.set(member, value);
      origins.put(object, member, origin);
    }
  }

  void append(Field list, JsonNode item, FieldPath origin) {
    if (list.node() instanceof ArrayNode array) {
      origins.put(array, array.size(), origin);
      array.add(item);
    }
  }

  /** The object at a member, which is made if there is none. */
  Field object(Field parent, String member, FieldPath origin) {
    if (!parent.get(member).node().isObject()) {
      set(parent, member, Json.object(), origin);
    }
    return parent.get(member);
  }

  /** Puts each item in the place of the one with its name, or else at the end. */
  void upsert(Field parent, String member, Field items) {
    if (items.items().isEmpty()) {
      return;
    }
    if (!(parent.get(member).node() instanceof ArrayNode array)) {
      copy(parent, member, items);
      return;
    }
    Map<String, Integer> positions = positions(array, "name");
    for (Field item : items.items()) {
      Integer position = positions.get(item.get("name").text());
      if (position == null) {
        append(parent.get(member), item.node().deepCopy(), item.path());
      } else {
        array.set(position, item.node().<JsonNode>deepCopy());
        origins.put(array, position, item.path());
      }
    }
  }

  /**
   * Kubernetes' strategic merge of a typed patch. Such a patch has lost its nulls, empty lists and
   * directives on the way, so it can delete nothing.
   */
  void merge(Field target, Field patch) {
    for (String member : patch.entries().keySet()) {
      mergeMember(target, member, patch.get(member));
    }
  }

  void mergeMember(Field target, String member, Field value) {
    JsonNode node = value.node();
    if (member.startsWith("$") || (node.isArray() && node.isEmpty())) {
      return;
    }
    String mergeKey = MERGE_KEYS.get(member);
    if (node.isObject() && MAPS.contains(member)) {
      Field map = object(target, member, value.path());
      value.entries().forEach((key, entry) -> copy(map, key, entry));
    } else if (node.isObject()) {
      merge(object(target, member, value.path()), value);
    } else if (node.isArray() && mergeKey != null && target.get(member).node().isArray()) {
      mergeItems(target.get(member), value, mergeKey);
    } else {
      copy(target, member, value);
    }
  }

  private void mergeItems(Field list, Field patch, String mergeKey) {
    Map<String, Integer> positions = positions(list.node(), mergeKey);
    for (Field item : patch.items()) {
      Integer position = positions.get(item.get(mergeKey).text());
      if (position == null) {
        append(list, item.node().deepCopy(), item.path());
        continue;
      }
      for (String member : item.entries().keySet()) {
        if (!member.equals(mergeKey)) {
          mergeMember(list.item(position), member, item.get(member));
        }
      }
    }
  }

  private static Map<String, Integer> positions(JsonNode list, String key) {
    Map<String, Integer> positions = new HashMap<>();
    for (int i = 0; i < list.size(); i++) {
      positions.putIfAbsent(list.get(i).path(key).asText(), i);
    }
    return positions;
  }
}
