package io.podmuster.manifest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads JSON values, one after the other. YAML 1.1 does not cover all of JSON. */
final class JsonReader {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNameLength(InputLimits.FILE_BYTES)
                  .maxStringLength(InputLimits.FILE_BYTES)
                  .build())
          .build();

  private record Value(JsonNode node, ValueSpan place) {}

  private final SourceText source;
  private final JsonParser parser;
  private final List<InputProblem> problems = new ArrayList<>();

  private JsonReader(SourceText source, JsonParser parser) {
    this.source = source;
    this.parser = parser;
  }

  static Documents read(SourceText source) {
    List<Document> documents = new ArrayList<>();
    // From an array, since Jackson's offsets into a long string lose track between its buffers.
    try (JsonParser parser = FACTORY.createParser(source.text().toCharArray())) {
      while (parser.nextToken() != null) {
        JsonReader reader = new JsonReader(source, parser);
        Value value = reader.value(1);
        documents.add(new Document(source, value.node, value.place, reader.problems));
      }
      return new Documents(documents, List.of());
    } catch (JsonProcessingException e) {
      int offset = e.getLocation() == null ? 0 : (int) e.getLocation().getCharOffset();
      String reason =
          e.getOriginalMessage()
              .replaceFirst(
                  "(?s)\\?? \\((start marker at|for \\w+ starting at|not recognized as one) .*",
                  "");
      UnreadableDocumentException problem =
          new UnreadableDocumentException(offset, "This is not valid JSON: " + reason + ".");
      return new Documents(documents, List.of(problem.in(source)));
    } catch (UnreadableDocumentException e) {
      return new Documents(documents, List.of(e.in(source)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Value value(int depth) throws IOException {
    int start = tokenStart();
    InputLimits.checkDepth(depth, start);
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(start, depth);
      case START_ARRAY -> array(start, depth);
      case VALUE_STRING -> {
        JsonNode text = TextNode.valueOf(parser.getText());
        yield new Value(
            text, ValueSpan.leaf(start, (int) parser.currentLocation().getCharOffset()));
      }
      default -> new Value(literal(start), ValueSpan.leaf(start, start + parser.getTextLength()));
    };
  }

  private JsonNode literal(int start) throws IOException {
    JsonToken token = parser.currentToken();
    if (token.isNumeric()) {
      return Scalars.decimal(parser.getText())
          .orElseThrow(() -> new UnreadableDocumentException(start, "This number is too large."));
    }
    return token.isBoolean() ? BooleanNode.valueOf(parser.getBooleanValue()) : NullNode.instance;
  }

  private Value object(int start, int depth) throws IOException {
    MappingBuilder members = new MappingBuilder(source, problems);
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      ValueSpan key = ValueSpan.leaf(tokenStart(), tokenStart() + name.length() + 2);
      parser.nextToken();
      Value value = value(depth + 1);
      members.put(name, key, value.node, value.place);
    }
    return new Value(members.object(), members.placeAt(start));
  }

  private Value array(int start, int depth) throws IOException {
    ArrayNode array = Json.array();
    Map<Object, ValueSpan> places = new HashMap<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      Value item = value(depth + 1);
      places.put(array.size(), item.place);
      array.add(item.node);
    }
    return new Value(array, new ValueSpan(start, start + 1, places));
  }

  private int tokenStart() {
    return (int) parser.currentTokenLocation().getCharOffset();
  }
}
