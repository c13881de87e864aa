package io.podmuster.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which members of a JSON value to keep. The shape of a list is that of its items. */
public final class Shape {
  public static final Shape WHOLE = new Shape(Map.of(), true);
  private static final Shape NOTHING = new Shape(Map.of(), false);

  private final Map<String, Shape> members;
  private final boolean keepsOthers;

  private Shape(Map<String, Shape> members, boolean keepsOthers) {
    this.members = members;
    this.keepsOthers = keepsOthers;
  }

  /** Keeps these members whole, and no other. */
  public static Shape only(String... names) {
    Map<String, Shape> members = new HashMap<>();
    Stream.of(names).forEach(name -> members.put(name, WHOLE));
    return new Shape(members, false);
  }

  public static Shape allBut(String name) {
    return WHOLE.with(name, NOTHING);
  }

  public Shape with(String name, Shape shape) {
    Map<String, Shape> more = new HashMap<>(members);
    more.put(name, shape);
    return new Shape(more, keepsOthers);
  }

  /** Null for a member that is left out. */
  @SuppressWarnings("ReferenceEquality")
  @Nullable Shape member(String name) {
    Shape shape = members.getOrDefault(name, keepsOthers ? WHOLE : NOTHING);
    return shape == NOTHING ? null : shape;
  }

  /** Removes from a tree what this shape leaves out. */
  public void prune(JsonNode node) {
    if (keepsOthers && members.isEmpty()) {
      return;
    }
    if (node.isArray()) {
      node.forEach(this::prune);
      return;
    }
    for (var entries = node.properties().iterator(); entries.hasNext(); ) {
      Map.Entry<String, JsonNode> entry = entries.next();
      Shape shape = member(entry.getKey());
      if (shape == null) {
        entries.remove();
      } else {
        shape.prune(entry.getValue());
      }
    }
  }
}
