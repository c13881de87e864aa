package io.podmuster.fuzz;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Spoils sound input. Its choices come from a seeded generator or from a fuzzer's bytes. */
final class Mangler {
  private static final List<JsonNode> ODD_VALUES =
      Json.parse(
              """
      [null, true, 0, -1, 1, 2147483647, 2147483648, 1099511627776, 9223372036854775807, -9223372036854775808,
       99999999999999999999999, 0.5, 1e300, "", " ", "0", "-1", "1099511627776", "9223372036854775807", "2147483647", "1e999999999", "9Ei",
       "200%", "-5%", "a/b~c", "a.b", "-", "%s%n", "$(", "\\n\\u0000", "\\ud800", "٣", "workload", "replica", "role", "existing",
       [], [null], [[]], [{}], [1, "a"], [{"name": 1}], {}, {"name": {}}, {"": ""}]""")
          .valueStream()
          .toList();

  private static final List<String> ODD_TEXT =
      List.of(
          "\n",
          "\n---\n",
          "\t",
          "  ",
          ": ",
          "- ",
          "? ",
          "&a ",
          "*a",
          "<<: ",
          "!!binary ",
          "!!int ",
          "!x ",
          "|\n",
          ">-",
          "\"",
          "'",
          "\\u",
          "\\",
          "{",
          "}",
          "[",
          "]",
          ",",
          "#",
          "%YAML 1.2\n",
          "\0",
          "\uFEFF",
          "0x",
          "0o7",
          ".inf",
          "1e999",
          "~");

  private record Spot(JsonNode parent, String key, int index) {
    JsonNode get() {
      return parent.isArray() ? parent.get(index) : parent.get(key);
    }

    void set(JsonNode value) {
      if (parent instanceof ArrayNode array) {
        array.set(index, value);
      } else {
        ((ObjectNode) parent).set(key, value);
      }
    }
  }

  private final IntUnaryOperator below;

  /** {@code below} gives a number from 0 up to, but not including, its argument. */
  Mangler(IntUnaryOperator below) {
    this.below = below;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below.applyAsInt(choices.size()));
  }

  boolean oneIn(int chances) {
    return below.applyAsInt(chances) == chances - 1;
  }

  JsonNode tree(JsonNode sound) {
    JsonNode tree = sound.deepCopy();
    for (int changes = 1 + below.applyAsInt(4); changes > 0 && !tree.isEmpty(); changes--) {
      change(pick(spots(tree)), tree);
    }
    return tree;
  }

  private void change(Spot spot, JsonNode tree) {
    switch (below.applyAsInt(8)) {
      case 0 -> {
        if (spot.parent() instanceof ArrayNode array) {
          array.remove(spot.index());
        } else {
          ((ObjectNode) spot.parent()).remove(spot.key());
        }
      }
      case 1 -> spot.set(pick(spots(tree)).get().deepCopy());
      case 2 -> graft(spot, pick(spots(pick(Seed.ALL).object())));
      case 3 ->
          spot.set(
              TextNode.valueOf(
                  spot.get().asText() + pick(List.of("-", "-0", "-99999999999", "x".repeat(300)))));
      default -> spot.set(pick(ODD_VALUES).deepCopy());
    }
  }

  /** Brings in a field of another seed, or repeats an item. */
  private static void graft(Spot spot, Spot donor) {
    if (spot.parent() instanceof ArrayNode array) {
      array.add(spot.get().<JsonNode>deepCopy());
    } else {
      ((ObjectNode) spot.parent()).set(donor.key(), donor.get().deepCopy());
    }
  }

  byte[] text(String sound) {
    StringBuilder text = new StringBuilder(sound);
    for (int changes = 1 + below.applyAsInt(4); changes > 0; changes--) {
      int at = below.applyAsInt(text.length() + 1);
      text.replace(at, at + below.applyAsInt(4), pick(ODD_TEXT));
    }
    byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);
    if (oneIn(4)) {
      bytes[below.applyAsInt(bytes.length)] = (byte) below.applyAsInt(256);
    }
    return oneIn(8) ? Arrays.copyOf(bytes, below.applyAsInt(bytes.length)) : bytes;
  }

  private static List<Spot> spots(JsonNode node) {
    List<Spot> own =
        node.isArray()
            ? IntStream.range(0, node.size())
                .mapToObj(index -> new Spot(node, "items", index))
                .toList()
            : node.propertyStream().map(member -> new Spot(node, member.getKey(), -1)).toList();
    List<Spot> all = new ArrayList<>(own);
    own.forEach(spot -> all.addAll(spots(spot.get())));
    return all;
  }
}
