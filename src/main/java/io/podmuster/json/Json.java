package io.podmuster.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reads and writes JSON trees. Objects stay trees everywhere, so unknown fields survive. */
public final class Json {
  private Json() {}

  public static ObjectNode object() {
    return new CompactObject();
  }

  public static ArrayNode array() {
    return new ArrayNode(CompactObject.NODES);
  }

  public static ObjectMapper mapper() {
    return Holder.MAPPER;
  }

  /** Parses text that is known to be JSON. */
  public static JsonNode parse(String text) {
    try {
      return mapper().readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] bytes(JsonNode node) {
    try {
      return mapper().writeValueAsBytes(node);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A mapper costs a tenth of a second to make, which a command that only builds trees saves. */
  private static final class Holder {
    /** Jackson's shared table of names gives up on a few hundred whose hashes collide. */
    static final ObjectMapper MAPPER =
        new ObjectMapper(
                JsonFactory.builder().disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES).build())
            .setNodeFactory(CompactObject.NODES);
  }
}
