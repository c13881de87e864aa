package io.podmuster.fuzz;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Grows one list, map or string of an object, so that whatever is worse than linear shows. */
public final class Widener {
  /** How a container is filled. */
  public enum Filling {
    /** Copies of its first entry. */
    SAME,
    /** Copies whose names differ. */
    NAMED,
    /** Copies whose names are as long as Kubernetes allows, and nearly the same. */
    NEAR,
    /** Copies in which every string and key differs. */
    DISTINCT,
    /** The same, with strings that all have one hash code. */
    COLLIDING,
    /** Entries as short as can be. */
    EMPTY
  }

  private static final List<String> NAMES = List.of("name", "groupName", "mountPath", "label");

  private Widener() {}

  /** Every list, map and string below the root, but of a list's items only the first and last. */
  public static List<JsonPointer> places(JsonNode root) {
    List<JsonPointer> places = new ArrayList<>();
    collect(root, JsonPointer.empty(), places);
    return places;
  }

  private static void collect(JsonNode node, JsonPointer at, List<JsonPointer> places) {
    if (!at.matches() && (node.isContainerNode() || node.isTextual())) {
      places.add(at);
    }
    if (node.isArray()) {
      IntStream.of(0, node.size() - 1)
          .distinct()
          .filter(node::has)
          .forEach(index -> collect(node.get(index), at.appendIndex(index), places));
    }
    node.forEachEntry((key, value) -> collect(value, at.appendProperty(key), places));
  }

  /** Adds up to {@code bytes} of JSON at a place, if the tree still has it. */
  public static void widen(JsonNode root, JsonPointer place, Filling filling, int bytes) {
    JsonNode value = root.at(place);
    if (value.isTextual()) {
      replace(root, place, TextNode.valueOf(longer(value.textValue(), filling, bytes)));
    } else if (value.isContainerNode()) {
      fill(value, filling, bytes);
    }
  }

  private static void replace(JsonNode root, JsonPointer place, JsonNode value) {
    if (root.at(place.head()) instanceof ArrayNode list) {
      list.set(place.last().getMatchingIndex(), value);
    } else {
      ((ObjectNode) root.at(place.head())).set(place.last().getMatchingProperty(), value);
    }
  }

  private static String longer(String text, Filling filling, int bytes) {
    String unit =
        switch (filling) {
          case SAME -> text + ",";
          case NAMED -> "a";
          case NEAR -> "a.";
          case DISTINCT -> "9";
          case EMPTY -> " ";
          case COLLIDING -> "\n";
        };
    return text + unit.repeat(bytes / (Json.bytes(TextNode.valueOf(unit)).length - 2));
  }

  private static void fill(JsonNode container, Filling filling, int bytes) {
    JsonNode first = container.isEmpty() ? TextNode.valueOf("a") : container.iterator().next();
    String key = container.propertyStream().map(Map.Entry::getKey).findFirst().orElse("a");
    int left = bytes;
    for (int i = 0; ; i++) {
      String mark =
          filling == Filling.COLLIDING ? colliding(i) : Integer.toString(i, Character.MAX_RADIX);
      JsonNode entry = copy(first, filling, mark);
      String name = filling == Filling.EMPTY ? mark : renamed(key, filling, mark);
      left -= Json.bytes(entry).length + 1 + (container.isArray() ? 0 : name.length() + 3);
      if (left < 0) {
        return;
      } else if (container instanceof ArrayNode list) {
        list.add(entry);
      } else {
        ((ObjectNode) container).set(name, entry);
      }
    }
  }

  /** "an" and "c0" hash alike. */
  private static String colliding(int number) {
    return Integer.toBinaryString(number | (1 << 13)).replace("1", "an").replace("0", "c0");
  }

  private static JsonNode copy(JsonNode entry, Filling filling, String mark) {
    return switch (filling) {
      case SAME -> entry.deepCopy();
      case EMPTY -> entry.isContainerNode() ? Json.object() : TextNode.valueOf("");
      case DISTINCT, COLLIDING -> distinct(entry, mark);
      case NAMED, NEAR -> {
        JsonNode copy = entry.deepCopy();
        for (String name : NAMES) {
          if (copy.path(name).isTextual()) {
            ((ObjectNode) copy).put(name, renamed(copy.get(name).textValue(), filling, mark));
          }
        }
        yield copy;
      }
    };
  }

  private static JsonNode distinct(JsonNode value, String mark) {
    if (value.isTextual()) {
      return TextNode.valueOf(value.textValue() + mark);
    }
    if (value.isArray()) {
      return Json.array().addAll(value.valueStream().map(item -> distinct(item, mark)).toList());
    }
    if (!value.isObject()) {
      return value;
    }
    ObjectNode copy = Json.object();
    // Keys with a slash are the user's own: labels, annotations and resources.
    value.forEachEntry(
        (key, member) -> copy.set(key.contains("/") ? key + mark : key, distinct(member, mark)));
    return copy;
  }

  private static String renamed(String name, Filling filling, String mark) {
    return filling == Filling.NEAR ? "n".repeat(60) + mark : name + mark;
  }
}
