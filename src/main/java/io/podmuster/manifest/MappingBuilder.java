package io.podmuster.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects the members of one mapping, with their places. */
final class MappingBuilder {
  private final ObjectNode object = Json.object();
  private final Map<Object, ValueSpan> places = new HashMap<>();
  private final Set<String> merged = new HashSet<>();
  private final SourceText source;
  private final List<InputProblem> problems;

  MappingBuilder(SourceText source, List<InputProblem> problems) {
    this.source = source;
    this.problems = problems;
  }

  void put(String name, ValueSpan key, JsonNode value, ValueSpan place) {
    object.set(name, value);
    boolean repeated = places.put(name, place.under(key, value)) != null;
    if (repeated && !merged.remove(name)) {
      problems.add(
          new InputProblem(
              new Location(source, key.start(), key.end()),
              "The key \"%s\" is repeated. kubectl drops the earlier value, and so does this check."
                  .formatted(name),
              false));
    }
  }

  /** Unlike the YAML specification, kubectl lets a merge replace the keys written before it. */
  void merge(JsonNode mapping, ValueSpan place) {
    mapping.forEachEntry(object::set);
    mapping.fieldNames().forEachRemaining(merged::add);
    places.putAll(place.children());
  }

  ObjectNode object() {
    return object;
  }

  /** A mapping that has no key of its own is pointed at by its first character. */
  ValueSpan placeAt(int start) {
    return new ValueSpan(start, start + 1, places);
  }
}
