package io.podmuster.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Remembers where the values of a computed tree came from, so that a finding on a merged or derived
 * template points at what the user wrote. A value without an entry lies where its parent does.
 */
public final class Origins {
  private final IdentityHashMap<JsonNode, MemberMap<FieldPath>> members = new IdentityHashMap<>();
  private final IdentityHashMap<JsonNode, Map<Integer, FieldPath>> items = new IdentityHashMap<>();

  private final IdentityHashMap<JsonNode, JsonNode> originals = new IdentityHashMap<>();
  private final @Nullable Origins ofOriginals;

  public Origins() {
    this(null);
  }

  /** For a tree that shares most of its nodes with another. */
  Origins(@Nullable Origins ofOriginals) {
    this.ofOriginals = ofOriginals;
  }

  /** Says that the members of a copy lie where those of its original do. */
  void putCopy(JsonNode copy, JsonNode original) {
    originals.put(copy, original);
  }

  /** Says that {@code parent[member]} was written, or would have to be, at {@code origin}. */
  public void put(JsonNode parent, String member, FieldPath origin) {
    members.computeIfAbsent(parent, unused -> new MemberMap<>()).put(member, origin);
  }

  public void put(JsonNode parent, int index, FieldPath origin) {
    items.computeIfAbsent(parent, unused -> new HashMap<>()).put(index, origin);
  }

  FieldPath of(JsonNode parent, String member, FieldPath otherwise) {
    if (ofOriginals != null) {
      return ofOriginals.of(originals.getOrDefault(parent, parent), member, otherwise);
    }
    MemberMap<FieldPath> origins = members.get(parent);
    FieldPath origin = origins == null ? null : origins.get(member);
    return origin == null ? otherwise : origin;
  }

  FieldPath of(JsonNode parent, int index, FieldPath otherwise) {
    if (ofOriginals != null) {
      return ofOriginals.of(parent, index, otherwise);
    }
    Map<Integer, FieldPath> origins = items.get(parent);
    return origins == null ? otherwise : origins.getOrDefault(index, otherwise);
  }
}
