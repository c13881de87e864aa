package io.podmuster.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/**
 * Where to point at a value: at a scalar itself, and at the key of anything larger.
 *
 * @param children by member name or item index
 */
record ValueSpan(int start, int end, Map<Object, ValueSpan> children) {
  static ValueSpan leaf(int start, int end) {
    return new ValueSpan(start, end, Map.of());
  }

  /** The place of this value as a member with the given key. */
  ValueSpan under(ValueSpan key, JsonNode value) {
    return value.isContainerNode() || start == end
        ? new ValueSpan(key.start, key.end, children)
        : this;
  }
}
