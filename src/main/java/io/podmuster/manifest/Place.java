package io.podmuster.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/**
 * Where to point at a value: at a scalar itself, and at the key of anything larger.
 *
 * @param children by member name or item index
 */
record Place(int start, int end, Map<Object, Place> children) {
  static Place leaf(int start, int end) {
    return new Place(start, end, Map.of());
  }

  /** The place of this value as a member with the given key. */
  Place under(Place key, JsonNode value) {
    return value.isContainerNode() || start == end ? new Place(key.start, key.end, children) : this;
  }
}
