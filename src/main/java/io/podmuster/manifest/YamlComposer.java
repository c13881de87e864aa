package io.podmuster.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;

/**
 * Builds one document's tree and places from SnakeYAML's events, with aliases and merges resolved.
 */
final class YamlComposer {

  static final String NO_BREAK_SPACE =
      "This is a no-break space, as text copied from a web page has. Replace it with a plain one.";

  private static final String CORE_TAG = "tag:yaml.org,2002:";

  /** What one value is taken to cost in memory, beside its text. */
  private static final int VALUE_BYTES = 16;

  /** How much more aliases may add to a file. */
  static final class Allowance {
    private long bytes;

    Allowance(long bytes) {
      this.bytes = bytes;
    }
  }

  /** Size and height count what aliases added, so that a copy's cost is known before it is made. */
  private record Value(JsonNode node, ValueSpan place, long size, int height) {}

  private final SourceText source;
  private final Parser parser;
  private final Allowance allowance;
  private final Map<String, Value> anchors = new HashMap<>();
  private final List<InputProblem> problems = new ArrayList<>();

  YamlComposer(SourceText source, Parser parser, Allowance allowance) {
    this.source = source;
    this.parser = parser;
    this.allowance = allowance;
  }

  Document document() {
    Value root = value(1);
    return new Document(source, root.node, root.place, problems);
  }

  private Value value(int depth) {
    NodeEvent event = (NodeEvent) parser.getEvent();
    int start = event.getStartMark().getIndex();
    InputLimits.checkDepth(depth, start);
    if (event instanceof AliasEvent alias) {
      return alias(alias, depth);
    }
    Value value;
    if (event instanceof ScalarEvent scalar) {
      value = scalar(scalar);
    } else {
      value = event.is(Event.ID.MappingStart) ? mapping(start, depth) : sequence(start, depth);
    }
    if (event.getAnchor() != null) {
      anchors.put(event.getAnchor(), value);
    }
    return value;
  }

  private Value alias(AliasEvent alias, int depth) {
    int start = alias.getStartMark().getIndex();
    Value original = anchors.get(alias.getAnchor());
    if (original == null) {
      throw new UnreadableDocumentException(
          start,
          "No anchor &%s is complete before this alias in the same document."
              .formatted(alias.getAnchor()));
    }
    InputLimits.checkDepth(depth + original.height, start);
    if (original.size > allowance.bytes) {
      throw new UnreadableDocumentException(
          start,
          "Aliases make this file grow by more than %d MiB."
              .formatted(InputLimits.ALIAS_BYTES >> 20));
    }
    allowance.bytes -= original.size;
    ValueSpan place =
        new ValueSpan(start, alias.getEndMark().getIndex(), original.place.children());
    return new Value(original.node.deepCopy(), place, original.size, original.height);
  }

  private Value scalar(ScalarEvent event) {
    ValueSpan place =
        ValueSpan.leaf(event.getStartMark().getIndex(), event.getEndMark().getIndex());
    String text = event.getValue();
    String tag = event.getTag();
    JsonNode node;
    if (tag == null) {
      node = event.isPlain() ? Scalars.plain(text) : TextNode.valueOf(text);
    } else {
      node = tagged(tag.replace(CORE_TAG, "!!"), text, place);
    }
    if (node.isDouble() && !Double.isFinite(node.doubleValue())) {
      refuse(place, "JSON has no number " + text + ", so kubectl refuses it. Put it in quotes.");
      node = TextNode.valueOf(text);
    }
    return new Value(node, place, VALUE_BYTES + text.length(), 0);
  }

  private JsonNode tagged(String tag, String text, ValueSpan place) {
    JsonNode plain = Scalars.plain(text);
    boolean fits;
    switch (tag) {
      case "!!int" -> fits = plain.isIntegralNumber();
      case "!!float" -> fits = plain.isNumber();
      case "!!bool" -> fits = plain.isBoolean();
      case "!!null" -> fits = plain.isNull();
      case "!!binary" -> {
        return binary(text, place);
      }
      default -> {
        return TextNode.valueOf(text);
      }
    }
    if (!fits) {
      refuse(place, "This value is not what its tag " + tag + " says.");
    }
    return plain;
  }

  private JsonNode binary(String text, ValueSpan place) {
    try {
      return TextNode.valueOf(
          new String(Base64.getDecoder().decode(text.replace("\n", "")), StandardCharsets.UTF_8));
    } catch (IllegalArgumentException e) {
      refuse(place, "This value is not base64, as its tag !!binary says.");
      return TextNode.valueOf(text);
    }
  }

  private Value sequence(int start, int depth) {
    ArrayNode array = Json.array();
    Map<Object, ValueSpan> places = new HashMap<>();
    long size = VALUE_BYTES;
    int height = 0;
    while (!parser.checkEvent(Event.ID.SequenceEnd)) {
      Value item = value(depth + 1);
      places.put(array.size(), item.place);
      array.add(item.node);
      size += item.size;
      height = Math.max(height, item.height + 1);
    }
    parser.getEvent();
    return new Value(array, new ValueSpan(start, start + 1, places), size, height);
  }

  private Value mapping(int start, int depth) {
    MappingBuilder members = new MappingBuilder(source, problems);
    long size = VALUE_BYTES;
    int height = 0;
    while (!parser.checkEvent(Event.ID.MappingEnd)) {
      boolean merges =
          parser.peekEvent() instanceof ScalarEvent key
              && key.isPlain()
              && key.getValue().equals("<<");
      Value key = value(depth + 1);
      Value value = value(depth + 1);
      if (merges) {
        merge(value, members);
      } else if (key.node.isContainerNode()) {
        refuse(key.place, "A key must be a string, not a list or a mapping.");
      } else if (key.node.asText().startsWith("\u00A0")) {
        refuse(key.place, NO_BREAK_SPACE);
      } else if (key.node.isNull()) {
        refuse(key.place, "A key must be a string, not null.");
      } else {
        members.put(key.node.asText(), key.place, value.node, value.place);
      }
      size += key.size + value.size;
      height = Math.max(height, value.height + 1);
    }
    parser.getEvent();
    return new Value(members.object(), members.placeAt(start), size, height);
  }

  /** Of several merged mappings the first one wins. */
  private void merge(Value value, MappingBuilder members) {
    if (value.node.isObject()) {
      members.merge(value.node, value.place);
    } else if (value.node.isArray() && value.node.valueStream().allMatch(JsonNode::isObject)) {
      for (int i = value.node.size() - 1; i >= 0; i--) {
        members.merge(value.node.get(i), value.place.children().getOrDefault(i, value.place));
      }
    } else {
      refuse(value.place, "A merge key takes a mapping or a list of mappings.");
    }
  }

  /** Not thrown, since YAML that is meant for another program may well do this. */
  private void refuse(ValueSpan place, String reason) {
    problems.add(InputProblem.fatal(new Location(source, place.start(), place.end()), reason));
  }
}
