package io.podmuster.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;

/**
 * Builds an RFC 6902 patch for the JSON that arrived. It owns escaping and missing parents, and it
 * applies each step to the tree that it is given, so that later steps read what earlier ones wrote.
 * Writing a value that is already there adds no step.
 *
 * <p>Every method throws {@link WrongTypeException} if the way leads through a value of another
 * type.
 */
public final class JsonPatch {
  /** The most that the API server takes for a whole object. */
  private static final int MAX_BYTES = 3 << 20;

  /** Finding its place, copying its value and writing it out. */
  private static final int STEPS_PER_OPERATION = 60;

  private final ObjectNode document;
  private final ArrayNode operations = Json.array();
  private long bytes;

  /** Takes over {@code document} and changes it in place. */
  public JsonPatch(ObjectNode document) {
    this.document = document;
  }

  /** The document with every step so far applied. */
  public Field document() {
    return Field.of(document);
  }

  public ArrayNode operations() {
    return operations;
  }

  public void set(FieldPath path, String value) {
    set(path, TextNode.valueOf(value));
  }

  /** Writes a member of an object, and makes the objects on the way to it. */
  public void set(FieldPath path, JsonNode value) {
    List<Object> steps = path.segments();
    JsonNode parent = document;
    FieldPath reached = FieldPath.ROOT;
    for (int depth = 0; ; depth++) {
      if (steps.get(depth) instanceof Integer index) {
        if (!parent.isArray() || index >= parent.size()) {
          throw new WrongTypeException(reached, "a list");
        }
        parent = parent.get(index);
        reached = reached.index(index);
        continue;
      }
      String member = (String) steps.get(depth);
      if (!(parent instanceof ObjectNode object)) {
        throw new WrongTypeException(reached, "an object");
      }
      reached = reached.field(member);
      if (depth == steps.size() - 1 || !object.hasNonNull(member)) {
        JsonNode whole = nest(steps.subList(depth + 1, steps.size()), value, reached);
        if (!whole.equals(object.get(member))) {
          object.set(member, whole);
          add(reached.pointer(), whole);
        }
        return;
      }
      parent = object.get(member);
    }
  }

  /** Writes a string only where there is none, or an empty one. */
  public void fill(FieldPath path, String value) {
    if (read(path).asText("").isEmpty()) {
      set(path, value);
    }
  }

  public void append(FieldPath list, JsonNode item) {
    insert(list, read(list).size(), item);
  }

  public void insert(FieldPath list, int index, JsonNode item) {
    JsonNode present = read(list);
    if (present.isMissingNode() || present.isNull()) {
      set(list, Json.array().add(item));
    } else if (present instanceof ArrayNode array) {
      array.insert(index, item);
      add(list.pointer() + "/" + index, item);
    } else {
      throw new WrongTypeException(list, "a list");
    }
  }

  private JsonNode read(FieldPath path) {
    JsonNode node = document;
    for (Object step : path.segments()) {
      node = step instanceof Integer index ? node.path(index) : node.path((String) step);
    }
    return node;
  }

  private static JsonNode nest(List<Object> steps, JsonNode value, FieldPath top) {
    JsonNode nested = value;
    for (int i = steps.size() - 1; i >= 0; i--) {
      if (!(steps.get(i) instanceof String member)) {
        throw new WrongTypeException(top, "a list");
      }
      nested = Json.object().set(member, nested);
    }
    return nested;
  }

  /** Roughly the value's length as JSON, without its keys. */
  private static long size(JsonNode value) {
    long size = value.isTextual() ? value.textValue().length() + 2L : 1;
    for (JsonNode child : value) {
      size += size(child) + 3;
    }
    return size;
  }

  private void add(String pointer, JsonNode value) {
    // A step is repeated for each container, so a small object could ask for gigabytes.
    long size = pointer.length() + size(value);
    bytes += size;
    Work.spend(STEPS_PER_OPERATION + size / 4);
    if (bytes > MAX_BYTES) {
      throw new PatchTooLargeException(MAX_BYTES);
    }
    // Later steps may change the value in the document, and this one must not see that.
    operations.addObject().put("op", "add").put("path", pointer).set("value", value.deepCopy());
  }
}
