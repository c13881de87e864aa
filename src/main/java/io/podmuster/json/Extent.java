package io.podmuster.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/**
 * How large a tree is. What lies below the depth limit is not looked at.
 *
 * @param bytes no more than its length as JSON
 */
public record Extent(long values, long bytes, int depth) {
  /** Bounds the stack of all code that walks a tree. */
  public static final int MAX_DEPTH = 256;

  public static Extent of(JsonNode tree) {
    return of(tree, MAX_DEPTH);
  }

  private static Extent of(JsonNode value, int levelsLeft) {
    if (!value.isContainerNode()) {
      return new Extent(1, value.isTextual() ? value.textValue().length() + 2L : 1, 0);
    }
    long values = 1;
    long bytes = 1;
    int depth = 0;
    for (Map.Entry<String, JsonNode> member : value.properties()) {
      bytes += member.getKey().length() + 3;
    }
    for (JsonNode child : levelsLeft == 0 ? List.<JsonNode>of() : value) {
      Extent own = of(child, levelsLeft - 1);
      values += own.values;
      bytes += own.bytes + 1;
      depth = Math.max(depth, own.depth);
    }
    return new Extent(values, bytes, depth + 1);
  }
}
