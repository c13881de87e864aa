package io.podmuster.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON objects one at a time from a stream that the API server wrote, in bounded memory.
 * Names, strings and numbers may have any length, and values any depth, so one odd object never
 * hides those after it.
 */
public final class TreeReader implements Closeable {
  /** What lies deeper reads as null. Only opaque parameters nest so far, and nothing reads them. */
  public static final int MAX_DEPTH = 256;

  /** As for a review. A tree of so many takes 10 to 30 MB. */
  public static final int MAX_VALUES = 200_000;

  /** Each watch has its own thread, so readers take turns with trees above this many values. */
  private static final int ORDINARY_VALUES = 20_000;

  private static final ReentrantLock LARGE_TREE = new ReentrantLock(true);

  /** Longer numbers read as a double, since a BigInteger takes quadratic time to parse. */
  private static final int MOST_DIGITS = 40;

  /** Names are not shared between parsers, since tenants choose them. */
  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .build())
          .build();

  /**
   * @param tooLarge whether it has more than {@link #MAX_VALUES}, so that only its essentials were
   *     kept
   */
  public record Tree(ObjectNode root, boolean tooLarge) {}

  private final JsonParser json;
  private final boolean takesTurns;
  private boolean hasTurn;
  private int values;

  private TreeReader(JsonParser json, boolean takesTurns) {
    this.json = json;
    this.takesTurns = takesTurns;
  }

  public static TreeReader of(InputStream stream) throws IOException {
    return new TreeReader(
        PARSERS.createParser(new InputStreamReader(stream, StandardCharsets.UTF_8)), true);
  }

  /** Never waits for another reader, so it may be used under any lock. */
  static TreeReader of(byte[] text) throws IOException {
    return new TreeReader(PARSERS.createParser(new String(text, StandardCharsets.UTF_8)), false);
  }

  /** Moves to the next object of the input, or of the list that it is in. False at the end. */
  public boolean nextObject() throws IOException {
    endTurn();
    JsonToken token = json.nextToken();
    if (token != null && token != JsonToken.END_ARRAY && token != JsonToken.START_OBJECT) {
      throw new IOException("expected a JSON object");
    }
    return token == JsonToken.START_OBJECT;
  }

  /** Moves to the value of the present object's next member, and names it. Null at the end. */
  public @Nullable String nextMember() throws IOException {
    String name = json.nextFieldName();
    if (name != null) {
      json.nextToken();
    }
    return name;
  }

  public boolean isAtList() {
    return json.isExpectedStartArrayToken();
  }

  public boolean isAtObject() {
    return json.isExpectedStartObjectToken();
  }

  public String text() throws IOException {
    return json.getText();
  }

  public void skip() throws IOException {
    json.skipChildren();
  }

  /**
   * Reads the object that the reader is at.
   *
   * @param essentials what to keep of one that is too large
   */
  public Tree read(Shape shape, Shape essentials) throws IOException {
    values = 0;
    ObjectNode root = object(shape, essentials, 1);
    if (isFull()) {
      essentials.prune(root);
    }
    return new Tree(root, isFull());
  }

  /** Reads an object that is known to be of a size to handle, however many values it has. */
  ObjectNode readAll() throws IOException {
    nextObject();
    values = Integer.MIN_VALUE;
    return object(Shape.WHOLE, null, 1);
  }

  private JsonNode value(Shape shape, @Nullable Shape essentials, int depth) throws IOException {
    if (++values == ORDINARY_VALUES && takesTurns && !hasTurn) {
      LARGE_TREE.lock();
      hasTurn = true;
    }
    JsonNodeFactory nodes = CompactObject.NODES;
    JsonToken token = json.currentToken();
    if (token.isStructStart() && depth > MAX_DEPTH) {
      json.skipChildren();
      return nodes.nullNode();
    }
    return switch (token) {
      case START_OBJECT -> object(shape, essentials, depth);
      case START_ARRAY -> list(shape, depth);
      case VALUE_STRING -> nodes.textNode(json.getText());
      case VALUE_NUMBER_INT -> wholeNumber();
      case VALUE_NUMBER_FLOAT -> nodes.numberNode(json.getDoubleValue());
      case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(token == JsonToken.VALUE_TRUE);
      default -> nodes.nullNode();
    };
  }

  private ObjectNode object(Shape shape, @Nullable Shape essentials, int depth) throws IOException {
    ObjectNode object = Json.object();
    for (String name = nextMember(); name != null; name = nextMember()) {
      Shape wanted = shape.member(name);
      Shape essential = essentials == null ? null : essentials.member(name);
      if (wanted == null || (essential == null && isFull())) {
        json.skipChildren();
      } else {
        object.set(name, value(wanted, essential, depth + 1));
      }
    }
    return object;
  }

  private ArrayNode list(Shape shape, int depth) throws IOException {
    ArrayNode list = Json.array();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      if (isFull()) {
        json.skipChildren();
      } else {
        list.add(value(shape, null, depth + 1));
      }
    }
    return list;
  }

  private JsonNode wholeNumber() throws IOException {
    JsonNodeFactory nodes = CompactObject.NODES;
    if (json.getTextLength() > MOST_DIGITS) {
      return nodes.numberNode(Double.parseDouble(json.getText()));
    }
    return switch (json.getNumberType()) {
      case INT -> nodes.numberNode(json.getIntValue());
      case LONG -> nodes.numberNode(json.getLongValue());
      default -> nodes.numberNode(json.getBigIntegerValue());
    };
  }

  private boolean isFull() {
    return values > MAX_VALUES;
  }

  private void endTurn() {
    if (hasTurn) {
      hasTurn = false;
      LARGE_TREE.unlock();
    }
  }

  @Override
  public void close() throws IOException {
    endTurn();
    json.close();
  }
}
