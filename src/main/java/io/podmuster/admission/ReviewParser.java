package io.podmuster.admission;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import java.io.IOException;

/** Turns a body into a tree of bounded size, without the parts of an object that nothing reads. */
final class ReviewParser {
  static final int MAX_DEPTH = 256;

  /**
   * etcd stores objects of up to 1.5 MiB, manifests spend 20 bytes or more on a value, and an
   * update carries two objects: 160,000. Without a cap, 8 MiB of "{}," would fill 200 MB of heap.
   */
  static final int MAX_VALUES = 200_000;

  /** Jackson remembers member names across bodies, so it may only meet short ones. */
  private static final JsonFactory SHARED_NAMES = factory(true, 512);

  private static final JsonFactory ANY_NAMES = factory(false, Integer.MAX_VALUE);

  /** Where a value lies in the review, as far as that decides what is skipped. */
  private enum Place {
    REVIEW,
    REQUEST,
    OBJECT,
    METADATA,
    ELSEWHERE,
    UNREAD;

    Place member(String name, ObjectNode readSoFar) {
      return switch (this) {
        case REVIEW -> name.equals("request") ? REQUEST : ELSEWHERE;
        case REQUEST -> name.equals("object") || name.equals("oldObject") ? OBJECT : ELSEWHERE;
        // Rules read the status of workloads: a MiniCluster's holds its ceiling.
        case OBJECT ->
            name.equals("status") && readSoFar.path("kind").asText().equals("Pod")
                ? UNREAD
                : name.equals("metadata") ? METADATA : ELSEWHERE;
        case METADATA -> name.equals("managedFields") ? UNREAD : ELSEWHERE;
        case ELSEWHERE, UNREAD -> ELSEWHERE;
      };
    }
  }

  /** A parsed body, and the number of JSON values in it. */
  record Tree(JsonNode root, int values) {}

  private final JsonParser json;
  private int values;

  private ReviewParser(JsonParser json) {
    this.json = json;
  }

  static Tree parse(byte[] body, int length) {
    try {
      try {
        return parse(SHARED_NAMES, body, length);
      } catch (StreamConstraintsException e) {
        return parse(ANY_NAMES, body, length);
      }
    } catch (IOException e) {
      throw BadReviewException.malformed(describe(e));
    }
  }

  private static Tree parse(JsonFactory factory, byte[] body, int length) throws IOException {
    try (JsonParser json = factory.createParser(body, 0, length)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw BadReviewException.malformed("the body is not a JSON object");
      }
      ReviewParser parser = new ReviewParser(json);
      JsonNode root = parser.object(Place.REVIEW);
      if (json.nextToken() != null) {
        throw BadReviewException.malformed("the body holds more than one JSON value");
      }
      return new Tree(root, parser.values);
    }
  }

  private JsonNode value(JsonToken token, Place place) throws IOException {
    if (++values > MAX_VALUES) {
      throw BadReviewException.tooLarge(
          "the review holds more than " + MAX_VALUES + " JSON values");
    }
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    return switch (token) {
      case START_OBJECT -> object(place);
      case START_ARRAY -> array();
      case VALUE_STRING -> nodes.textNode(json.getText());
      case VALUE_NUMBER_INT -> wholeNumber();
      case VALUE_NUMBER_FLOAT -> nodes.numberNode(json.getDoubleValue());
      case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(token == JsonToken.VALUE_TRUE);
      default -> nodes.nullNode();
    };
  }

  private ObjectNode object(Place place) throws IOException {
    ObjectNode object = Json.object();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      JsonToken token = json.nextToken();
      Place member = place.member(name, object);
      if (member == Place.UNREAD) {
        json.skipChildren();
      } else {
        object.set(name, value(token, member));
      }
    }
    return object;
  }

  private ArrayNode array() throws IOException {
    ArrayNode array = Json.array();
    for (JsonToken token = json.nextToken();
        token != JsonToken.END_ARRAY;
        token = json.nextToken()) {
      array.add(value(token, Place.ELSEWHERE));
    }
    return array;
  }

  private JsonNode wholeNumber() throws IOException {
    return switch (json.getNumberType()) {
      case INT -> JsonNodeFactory.instance.numberNode(json.getIntValue());
      case LONG -> JsonNodeFactory.instance.numberNode(json.getLongValue());
      default -> JsonNodeFactory.instance.numberNode(json.getBigIntegerValue());
    };
  }

  /** Jackson's own messages name its classes and features, which mean nothing to the caller. */
  private static String describe(IOException problem) {
    if (problem instanceof StreamConstraintsException limit) {
      return limit.getOriginalMessage().contains("depth")
          ? "the body nests more than " + MAX_DEPTH + " levels deep"
          : "the body holds a number of more than "
              + StreamReadConstraints.DEFAULT_MAX_NUM_LEN
              + " digits";
    }
    if (problem instanceof JsonEOFException) {
      return "the body is not JSON: it ends early";
    }
    JsonLocation at =
        problem instanceof JsonProcessingException syntax ? syntax.getLocation() : null;
    return at == null
        ? "the body is not JSON in UTF-8"
        : "the body is not JSON: see line " + at.getLineNr() + ", column " + at.getColumnNr();
  }

  private static JsonFactory factory(boolean shareNames, int maxNameLength) {
    return JsonFactory.builder()
        .configure(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES, shareNames)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(MAX_DEPTH)
                .maxNameLength(maxNameLength)
                .build())
        .build();
  }
}
