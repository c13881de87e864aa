package io.podmuster.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A JSON tree that knows where in its input each value was written. */
public final class Document {
  private final SourceText source;
  private final JsonNode tree;
  private final ValueSpan place;
  private final List<InputProblem> problems;

  private final boolean statesNamespace;

  /** Where an item of a list ends; else negative. */
  private final int end;

  Document(SourceText source, JsonNode tree, ValueSpan place, List<InputProblem> problems) {
    this(source, tree, place, problems, -1);
  }

  private Document(
      SourceText source, JsonNode tree, ValueSpan place, List<InputProblem> problems, int end) {
    this.end = end;
    this.statesNamespace = tree.path("metadata").hasNonNull("namespace");
    this.source = source;
    this.tree = tree;
    this.place = place;
    this.problems = List.copyOf(problems);
  }

  public JsonNode tree() {
    return tree;
  }

  public Field root() {
    return Field.of(tree);
  }

  /** What is sound YAML but not sound for Kubernetes, such as a repeated key. */
  public List<InputProblem> problems() {
    return problems;
  }

  /** Where a field stands, or the nearest of its parents if it was not written. */
  public Location locate(FieldPath path) {
    ValueSpan nearest = placeOf(path);
    return new Location(source, nearest.start(), nearest.end());
  }

  /** As it was written, before any default. */
  public boolean statesNamespace() {
    return statesNamespace;
  }

  /**
   * All of its text. That of a whole document runs from separator to separator, and so has the
   * comments above it.
   */
  public Location extent() {
    if (end >= 0) {
      return new Location(source, place.start(), end);
    }
    return source.sectionAround(place.start());
  }

  /** Where each scalar value starts, and where it ends. */
  public NavigableMap<Integer, Integer> scalarSpans() {
    NavigableMap<Integer, Integer> spans = new TreeMap<>();
    addScalars(place, spans);
    return spans;
  }

  private static void addScalars(ValueSpan value, Map<Integer, Integer> spans) {
    if (value.children().isEmpty()) {
      spans.put(value.start(), value.end());
    }
    value.children().values().forEach(child -> addScalars(child, spans));
  }

  /** An item of a {@code List} object, as a document of its own. */
  Document item(int index) {
    Field item = root().get("items").item(index);
    Field next = root().get("items").item(index + 1);
    return new Document(
        source,
        item.node(),
        placeOf(item.path()),
        List.of(),
        next.isPresent() ? placeOf(next.path()).start() : extent().end());
  }

  private ValueSpan placeOf(FieldPath path) {
    ValueSpan nearest = place;
    for (Object step : path.segments()) {
      ValueSpan child = nearest.children().get(step);
      if (child == null) {
        break;
      }
      nearest = child;
    }
    return nearest;
  }
}
