package io.podmuster.admission;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;

/** Reads the request of an {@code admission.k8s.io/v1} AdmissionReview. */
public final class ReviewReader {
  static final String API_VERSION = "admission.k8s.io/v1";
  static final String KIND = "AdmissionReview";

  /** A member with its name, map entry and node. Measured trees take 80 to 250 bytes a value. */
  private static final long HEAP_PER_VALUE = 200;

  private static final Set<String> OPERATIONS = Set.of("CREATE", "UPDATE", "DELETE", "CONNECT");

  /**
   * @param heap roughly how many bytes its trees hold
   * @param excess if present, the review's objects are only outlines
   */
  public record Parsed(Review review, long heap, Optional<Excess> excess) {}

  /** What the first bytes of a body say; empty where they do not. */
  public record Head(String kind, String namespace) {}

  private ReviewReader() {}

  /** Throws {@link BadReviewException} if the first {@code length} bytes are no review. */
  public static Parsed read(byte[] body, int length) {
    try {
      ReviewParser.Tree tree = ReviewParser.parse(body, length);
      return new Parsed(review(tree.root()), tree.values() * HEAP_PER_VALUE, Optional.empty());
    } catch (ReviewParser.PastLimit limit) {
      Outline outline = new Outline();
      outline.feed(body, length);
      return outline.finish(String.valueOf(limit.getMessage()));
    }
  }

  /** Never fails. The API server writes both before the object. */
  public static Head head(byte[] body, int length) {
    String kind = "";
    try (JsonParser json = ReviewParser.start(body, length)) {
      for (JsonToken token = json.nextValue(); token != null; token = json.nextValue()) {
        String name = json.currentName();
        int depth = json.getParsingContext().getNestingDepth();
        if (token == JsonToken.VALUE_STRING && depth == 2 && "namespace".equals(name)) {
          return new Head(kind, json.getText());
        } else if (token == JsonToken.VALUE_STRING && depth == 3 && "kind".equals(name)) {
          kind = json.getText();
        } else if ("object".equals(name) || "oldObject".equals(name)) {
          json.skipChildren();
        }
      }
    } catch (IOException e) {
      // Reading the whole body will tell what is wrong with it, if anything is.
    }
    return new Head(kind, "");
  }

  static Review review(JsonNode body) {
    Field root = Field.of(body);
    require(root.get("apiVersion").is(API_VERSION), root.get("apiVersion"), API_VERSION);
    require(root.get("kind").is(KIND), root.get("kind"), KIND);
    return review(root.get("request"));
  }

  private static Review review(Field request) {
    require(request.node().isObject(), request, "an object");
    Field uid = request.get("uid");
    require(!uid.text().isEmpty(), uid, "a string that is not empty");
    Field kind = request.get("kind");
    require(kind.node().isObject(), kind, "an object");
    Field operation = request.get("operation");
    require(OPERATIONS.contains(operation.text()), operation, "CREATE, UPDATE, DELETE or CONNECT");
    Field dryRun = request.get("dryRun");
    require(dryRun.isAbsent() || dryRun.node().isBoolean(), dryRun, "true or false");
    Field resource = object(request.get("resource"), false);
    boolean isUpdate = operation.is("UPDATE");
    String group = text(kind.get("group"));
    String version = text(kind.get("version"));
    return new Review(
        uid.text(),
        group.isEmpty() ? version : group + "/" + version,
        text(kind.get("kind")),
        text(resource.get("group")),
        text(resource.get("resource")),
        text(request.get("subResource")),
        operation.text(),
        text(request.get("namespace")),
        text(request.get("name")),
        text(object(request.get("userInfo"), false).get("username")),
        dryRun.isTrue(),
        object(request.get("object"), isUpdate || operation.is("CREATE")).node(),
        object(request.get("oldObject"), isUpdate).node());
  }

  private static String text(Field field) {
    require(field.isAbsent() || field.node().isTextual(), field, "a string");
    return field.text();
  }

  private static Field object(Field field, boolean required) {
    require(field.node().isObject() || (field.isAbsent() && !required), field, "an object");
    return field.or(Field.ABSENT);
  }

  private static void require(boolean holds, Field field, String expected) {
    if (!holds) {
      throw BadReviewException.malformed(
          "the body is no AdmissionReview: " + field.path() + " must be " + expected);
    }
  }
}
