package io.podmuster.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A tree that is put together from several objects, and knows where each value came from. */
public final class MergedTree {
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

  /**
   * One value can be copied into every job, so two small objects can make a huge tree. The 1.5 MiB
   * that etcd stores of a JobSet hold far fewer values than this.
   */
  private static final int MOST_VALUES = 500_000;

  private static final int STEPS_PER_VALUE = 8;

  /** A map is this slow to fill with names whose hashes collide. */
  private static final int STEPS_PER_POSITION = 16;

  public static final class TooLargeException extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private long spent;
  private final Origins origins = new Origins();
  private final Field root = Field.computed(Json.object(), FieldPath.ROOT, origins);

  public Field root() {
    return root;
  }

  /** What is made from a new tree; nothing if that grows too large. */
  public static <T> List<T> build(Function<MergedTree, List<T>> maker) {
    try {
      return maker.apply(new MergedTree());
    } catch (TooLargeException e) {
      return List.of();
    }
  }

  /** A new object in the tree, which starts as a copy of this one and lies where it does. */
  public Field branch(Field original) {
    String member = Integer.toString(root.node().size());
    copy(root, member, original);
    return object(root, member, original.path());
  }

  /** Writes a copy of a value where the member is missing or an empty string. */
  public void fill(Field parent, String member, Field value) {
    if (parent.get(member).isAbsent() || parent.get(member).is("")) {
      copy(parent, member, value);
    }
  }

  /** Accounts for reading or writing this many values. */
  public void spend(int values) {
    Work.spend((long) STEPS_PER_VALUE * values);
    spent += values;
    if (spent > MOST_VALUES) {
      // A review must not go on as if the runtime were unknown, or padding would evade its rules.
      Work.spend(Integer.MAX_VALUE);
      throw new TooLargeException();
    }
  }

  private JsonNode copyOf(Field value) {
    spendOn(value.node());
    return value.node().deepCopy();
  }

  private void spendOn(JsonNode node) {
    spend(1);
    if (node.isContainerNode()) {
      node.forEach(this::spendOn);
    }
  }

  /** Writes a copy of a value, if there is one. */
  public void copy(Field parent, String member, Field value) {
    if (value.isPresent()) {
      set(parent, member, copyOf(value), value.path());
    }
  }

  public void set(Field parent, String member, JsonNode value, FieldPath origin) {
    if (parent.node() instanceof ObjectNode object) {
      object.set(member, value);
      origins.put(object, member, origin);
    }
  }

  public void append(Field list, JsonNode item, FieldPath origin) {
    if (list.node() instanceof ArrayNode array) {
      spend(2);
      origins.put(array, array.size(), origin);
      array.add(item);
    }
  }

  /** The object at a member, which is made if there is none. */
  public Field object(Field parent, String member, FieldPath origin) {
    if (!parent.get(member).node().isObject()) {
      set(parent, member, Json.object(), origin);
    }
    return parent.get(member);
  }

  /** Puts each item in the place of the one with its name, or else at the end. */
  public void upsert(Field parent, String member, Field items) {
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
        append(parent.get(member), copyOf(item), item.path());
      } else {
        array.set(position, copyOf(item));
        origins.put(array, position, item.path());
      }
    }
  }

  /**
   * Kubernetes' strategic merge of a typed patch. Such a patch has lost its nulls, empty lists and
   * directives on the way, so it can delete nothing.
   */
  public void merge(Field target, Field patch) {
    for (String member : patch.entries().keySet()) {
      mergeMember(target, member, patch.get(member));
    }
  }

  public void mergeMember(Field target, String member, Field value) {
    JsonNode node = value.node();
    spend(1 + node.size());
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
        append(list, copyOf(item), item.path());
        continue;
      }
      for (String member : item.entries().keySet()) {
        if (!member.equals(mergeKey)) {
          mergeMember(list.item(position), member, item.get(member));
        }
      }
    }
  }

  private Map<String, Integer> positions(JsonNode list, String key) {
    spend(list.size());
    Work.spend((long) STEPS_PER_POSITION * list.size());
    Map<String, Integer> positions = new HashMap<>();
    for (int i = 0; i < list.size(); i++) {
      positions.putIfAbsent(list.get(i).path(key).asText(), i);
    }
    return positions;
  }
}
