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
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Extent;
import io.podmuster.json.Json;
import io.podmuster.rules.TooLarge;
import java.io.IOException;
import java.util.Iterator;

/** Turns a body into a tree of bounded size, without the parts of an object that nothing reads. */
final class ReviewParser {

  /**
   * Jackson interns member names and remembers them across bodies. That is quick for the usual
   * names and slow for new ones, so it may only meet small bodies, short names and narrow maps.
   */
  private static final JsonFactory SHARED_NAMES = factory(true, 128);

  private static final int MOST_SHARED_BYTES = 32 << 10;
  private static final int MOST_SHARED_MEMBERS = 128;
  private static final JsonFactory ANY_NAMES = factory(false, Integer.MAX_VALUE);

  /** The body passes a limit on its depth or its values. */
  static final class PastLimit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    PastLimit(String limit) {
      super(limit, null, false, false);
    }
  }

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
  private final int mostMembers;
  private int values;
  private int mostValues = TooLarge.MAX_VALUES;

  private ReviewParser(JsonParser json, int mostMembers) {
    this.json = json;
    this.mostMembers = mostMembers;
  }

  static Tree parse(byte[] body, int length) {
    try {
      try {
        if (length <= MOST_SHARED_BYTES) {
          return parse(SHARED_NAMES, MOST_SHARED_MEMBERS, body, length);
        }
      } catch (StreamConstraintsException e) {
        // The other parser takes it, or names the limit.
      }
      return parse(ANY_NAMES, Integer.MAX_VALUE, body, length);
    } catch (IOException e) {
      if (e instanceof StreamConstraintsException limit
          && limit.getOriginalMessage().contains("depth")) {
        throw new PastLimit(TooLarge.TOO_DEEP);
      }
      throw BadReviewException.malformed(describe(e));
    }
  }

  /** A parser for the first bytes of a body, which are too few to crowd the table of names. */
  static JsonParser start(byte[] body, int length) throws IOException {
    return SHARED_NAMES.createParser(body, 0, Math.min(length, 2048));
  }

  private static Tree parse(JsonFactory factory, int mostMembers, byte[] body, int length)
      throws IOException {
    try (JsonParser json = factory.createParser(body, 0, length)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw BadReviewException.malformed("the body is not a JSON object");
      }
      ReviewParser parser = new ReviewParser(json, mostMembers);
      JsonNode root = parser.object(Place.REVIEW, MissingNode.getInstance());
      if (json.nextToken() != null) {
        throw BadReviewException.malformed("the body holds more than one JSON value");
      }
      return new Tree(root, parser.values);
    }
  }

  /**
   * What an update leaves alone is held and counted once, so an object that could be created can be
   * updated.
   *
   * @param twin the value at the same place in the other object, which stands in for an equal one
   */
  private JsonNode value(JsonToken token, Place place, JsonNode twin) throws IOException {
    JsonNode value = read(token, place, twin);
    if (!twin.isMissingNode() && place != Place.OBJECT && isSame(value, twin)) {
      return twin;
    }

    if (++values > mostValues) {
      throw new PastLimit(TooLarge.TOO_MANY_VALUES);
    }
    return value;
  }

  /** Equal children are the same nodes by now, so one level tells. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(JsonNode value, JsonNode twin) {
    if (!value.isContainerNode()) {
      return value.equals(twin);
    }
    if (value.getNodeType() != twin.getNodeType() || value.size() != twin.size()) {
      return false;
    }
    Iterator<JsonNode> others = twin.iterator();
    for (JsonNode child : value) {
      if (child != others.next()) {
        return false;
      }
    }
    return value.equals(twin);
  }

  private JsonNode read(JsonToken token, Place place, JsonNode twin) throws IOException {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    return switch (token) {
      case START_OBJECT -> object(place, twin);
      case START_ARRAY -> array(twin);
      case VALUE_STRING -> nodes.textNode(json.getText());
      case VALUE_NUMBER_INT -> wholeNumber();
      case VALUE_NUMBER_FLOAT -> nodes.numberNode(json.getDoubleValue());
      case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(token == JsonToken.VALUE_TRUE);
      default -> nodes.nullNode();
    };
  }

  private ObjectNode object(Place place, JsonNode twin) throws IOException {
    ObjectNode object = Json.object();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      JsonToken token = json.nextToken();
      Place member = place.member(name, object);
      if (member == Place.UNREAD) {
        json.skipChildren();
      } else {
        JsonNode other =
            member == Place.OBJECT
                ? object.path(name.equals("object") ? "oldObject" : "object")
                : twin.path(name);
        if (member == Place.OBJECT && other.isObject()) {
          // Room for the change, or an object at the limit could never be updated.
          mostValues = TooLarge.MAX_VALUES + TooLarge.MAX_VALUES / 10;
        }

        object.set(name, value(token, member, other));
      }
      if (object.size() > mostMembers) {
        throw new StreamConstraintsException("too many members");
      }
    }
    return object;
  }

  private ArrayNode array(JsonNode twin) throws IOException {
    ArrayNode array = Json.array();
    for (JsonToken token = json.nextToken();
        token != JsonToken.END_ARRAY;
        token = json.nextToken()) {
      array.add(value(token, Place.ELSEWHERE, twin.path(array.size())));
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
  static String describe(IOException problem) {
    if (problem instanceof StreamConstraintsException) {
      return "the body holds a number of more than "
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
                .maxNestingDepth(Extent.MAX_DEPTH)
                .maxNameLength(maxNameLength)
                .build())
        .build();
  }
}
