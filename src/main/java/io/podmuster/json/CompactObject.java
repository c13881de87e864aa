package io.podmuster.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object on a {@link MemberMap}, whose children and copies are such objects too. */
@SuppressWarnings("unchecked") // ObjectNode narrows the generic deepCopy of JsonNode.
final class CompactObject extends ObjectNode {
  static final JsonNodeFactory NODES =
      new JsonNodeFactory() {
        private static final long serialVersionUID = 1L;

        @Override
        public ObjectNode objectNode() {
          return new CompactObject();
        }
      };

  private static final long serialVersionUID = 1L;

  CompactObject() {
    super(NODES, new MemberMap<>());
  }

  /** The cast spares the hottest call of all a dispatch through the interface. */
  @Override
  public @Nullable JsonNode get(String name) {
    return ((MemberMap<JsonNode>) _children).get(name);
  }

  @Override
  public ObjectNode deepCopy() {
    CompactObject copy = new CompactObject();
    for (Map.Entry<String, JsonNode> member : properties()) {
      copy.set(member.getKey(), member.getValue().deepCopy());
    }
    return copy;
  }
}
