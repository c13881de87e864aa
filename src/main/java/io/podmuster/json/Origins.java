package io.podmuster.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * Remembers where the values of a computed tree came from, so that a finding on a merged or derived
 * template points at what the user wrote. A value without an entry lies where its parent does.
 */
public final class Origins {
  private final IdentityHashMap<JsonNode, MemberMap<FieldPath>> members = new IdentityHashMap<>();
  private final IdentityHashMap<JsonNode, Map<Integer, FieldPath>> items = new IdentityHashMap<>();

  /** Says that {@code parent[member]} was written, or would have to be, at {@code origin}. */
  public void put(JsonNode parent, String member, FieldPath origin) {
    members.computeIfAbsent(parent, unused -> new MemberMap<>()).put(member, origin);
  }

  public void put(JsonNode parent, int index, FieldPath origin) {
    items.computeIfAbsent(parent, unused -> new HashMap<>()).put(index, origin);
  }

  FieldPath of(JsonNode parent, String member, FieldPath otherwise) {
    MemberMap<FieldPath> origins = members.get(parent);
    FieldPath origin = origins == null ? null : origins.get(member);
    return origin == null ? otherwise : origin;
  }

  FieldPath of(JsonNode parent, int index, FieldPath otherwise) {
    Map<Integer, FieldPath> origins = items.get(parent);
    return origins == null ? otherwise : origins.getOrDefault(index, otherwise);
  }
}
