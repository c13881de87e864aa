package io.podmuster.admission;

import io.podmuster.json.Field;
import java.util.Set;

/** Reads the request of an {@code admission.k8s.io/v1} AdmissionReview. */
public final class ReviewReader {
  static final String API_VERSION = "admission.k8s.io/v1";
  static final String KIND = "AdmissionReview";

  /** A member with its name, map entry and node. Measured trees take 80 to 250 bytes a value. */
  private static final long HEAP_PER_VALUE = 200;

  private static final Set<String> OPERATIONS = Set.of("CREATE", "UPDATE", "DELETE", "CONNECT");

  /** A review, and roughly how many bytes of heap its trees hold. */
  public record Parsed(Review review, long heap) {}

  private ReviewReader() {}

  /** Throws {@link BadReviewException} if the first {@code length} bytes are no review. */
  public static Parsed read(byte[] body, int length) {
    ReviewParser.Tree tree = ReviewParser.parse(body, length);
    Field root = Field.of(tree.root());
    require(root.get("apiVersion").is(API_VERSION), root.get("apiVersion"), API_VERSION);
    require(root.get("kind").is(KIND), root.get("kind"), KIND);
    return new Parsed(review(root.get("request")), length + tree.values() * HEAP_PER_VALUE);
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
