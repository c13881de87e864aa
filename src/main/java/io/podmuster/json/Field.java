package io.podmuster.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value together with the place it came from. Reading never fails: a value that is missing,
 * null or of another type reads as absent, so that no input can crash a rule.
 */
public final class Field {
  public static final Field ABSENT = of(MissingNode.getInstance());

  private final JsonNode node;
  private final FieldPath path;
  private final @Nullable Origins origins;

  private Field(JsonNode node, FieldPath path, @Nullable Origins origins) {
    this.node = node;
    this.path = path;
    this.origins = origins;
  }

  public static Field of(JsonNode root) {
    return new Field(root, FieldPath.ROOT, null);
  }

  public static Field at(JsonNode node, FieldPath path) {
    return new Field(node, path, null);
  }

  /** A tree that was put together from several places. */
  public static Field computed(JsonNode node, FieldPath path, Origins origins) {
    return new Field(node, path, origins);
  }

  public JsonNode node() {
    return node;
  }

  public FieldPath path() {
    return path;
  }

  public Field get(String field) {
    Work.spend(1);
    return step(field);
  }

  public Field get(String first, String second) {
    Work.spend(2);
    return step(first).step(second);
  }

  public Field get(String first, String... rest) {
    Work.spend(1L + rest.length);
    Field field = step(first);
    for (String next : rest) {
      field = field.step(next);
    }
    return field;
  }

  /** Callers pay for several steps at once, since finding the budget costs as much as a step. */
  private Field step(String field) {
    return child(member(field), field, path.field(field));
  }

  /** An entry of a map: its path has the key in brackets. */
  public Field key(String key) {
    Work.spend(1);
    return entry(key);
  }

  private Field entry(String key) {
    return child(member(key), key, path.key(key));
  }

  public Field item(int index) {
    Work.spend(1);
    return itemAt(index);
  }

  private Field itemAt(int index) {
    FieldPath own = path.index(index);
    return new Field(
        node.path(index), origins == null ? own : origins.of(node, index, own), origins);
  }

  /** The type test lets the compiler inline what would be a virtual call. */
  private JsonNode member(String name) {
    JsonNode value = node instanceof CompactObject object ? object.get(name) : node.get(name);
    return value == null ? MissingNode.getInstance() : value;
  }

  private Field child(JsonNode value, String name, FieldPath own) {
    return new Field(value, origins == null ? own : origins.of(node, name, own), origins);
  }

  /** The items of a list; none if this is no list. */
  public List<Field> items() {
    if (!(node instanceof ArrayNode) || node.isEmpty()) {
      return List.of();
    }
    Work.spend(node.size());
    List<Field> items = new ArrayList<>(node.size());
    for (int i = 0; i < node.size(); i++) {
      items.add(itemAt(i));
    }
    return items;
  }

  /** The entries of a map, in their order; none if this is no map. */
  public Map<String, Field> entries() {
    if (!(node instanceof ObjectNode) || node.isEmpty()) {
      return Map.of();
    }
    Work.spend(3L * node.size());
    Map<String, Field> entries = new LinkedHashMap<>(2 * node.size());
    for (Map.Entry<String, JsonNode> entry : node.properties()) {
      Work.spendOnText(entry.getKey().length());
      entries.put(
          entry.getKey(), child(entry.getValue(), entry.getKey(), path.key(entry.getKey())));
    }
    return entries;
  }

  /** The first item of a list with this {@code name}. */
  public Optional<Field> named(String name) {
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      Work.spend(1);
      if (name.equals(node.get(i).path("name").textValue())) {
        return Optional.of(item(i));
      }
    }
    return Optional.empty();
  }

  /** A label of this object or template. */
  public Field label(String key) {
    Work.spend(3);
    return step("metadata").step("labels").entry(key);
  }

  /** An annotation of this object or template. */
  public Field annotation(String key) {
    Work.spend(3);
    return step("metadata").step("annotations").entry(key);
  }

  /**
   * A copy with one string set below it, in which every value keeps its path. A value of the wrong
   * type on the way leaves it as it is.
   */
  public Field with(List<String> members, String value) {
    Origins kept = new Origins(origins);
    return new Field(with(node, members, value, kept), path, origins == null ? null : kept);
  }

  private static JsonNode with(JsonNode node, List<String> members, String value, Origins origins) {
    if (members.isEmpty()) {
      return TextNode.valueOf(value);
    }
    if (!node.isObject() && !node.isMissingNode() && !node.isNull()) {
      return node;
    }
    Work.spend(10L + node.size());
    ObjectNode copy = Json.object();
    node.properties().forEach(member -> copy.set(member.getKey(), member.getValue()));
    origins.putCopy(copy, node);
    return copy.set(
        members.get(0),
        with(node.path(members.get(0)), members.subList(1, members.size()), value, origins));
  }

  public boolean isPresent() {
    return !(node instanceof MissingNode || node instanceof NullNode);
  }

  public boolean isAbsent() {
    return !isPresent();
  }

  /** This field, with a default in place of a missing or empty string. */
  public Field orText(String fallback) {
    return text().isEmpty() ? at(TextNode.valueOf(fallback), path) : this;
  }

  /** This field if it is present, else the other. */
  public Field or(Field other) {
    return isPresent() ? this : other;
  }

  /** The string; empty if there is none. */
  public String text() {
    String text = node instanceof TextNode own ? own.textValue() : "";
    Work.spendOnText(text.length());
    return text;
  }

  /** The string, or the fallback in place of an empty one, as Kubernetes defaults strings. */
  public String textOr(String fallback) {
    String text = text();
    return text.isEmpty() ? fallback : text;
  }

  public boolean is(String text) {
    return node instanceof TextNode own && text.equals(own.textValue());
  }

  public boolean isTrue() {
    return node.booleanValue();
  }

  /** A whole JSON number. One beyond 64 bits reads as the nearest that fits. */
  public OptionalLong number() {
    if (!node.isNumber() || !node.canConvertToExactIntegral()) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(node.canConvertToLong() ? node.longValue() : (long) node.doubleValue());
  }

  public long numberOr(long fallback) {
    return number().orElse(fallback);
  }

  /** A whole number written as a string, as in a label or an annotation. */
  public OptionalLong numberInText() {
    String text = text();
    if (text.isEmpty() || !text.chars().allMatch(c -> c < 128)) {
      return OptionalLong.empty();
    }
    try {
      return OptionalLong.of(Long.parseLong(text));
    } catch (NumberFormatException e) {
      return OptionalLong.empty();
    }
  }

  @Override
  public String toString() {
    return path + "=" + node;
  }
}
