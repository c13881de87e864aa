package io.podmuster.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.admission.Review;
import io.podmuster.admission.ReviewReader;
import io.podmuster.admission.ReviewWriter;
import io.podmuster.json.Json;
import java.nio.charset.StandardCharsets;

/** Bodies for {@code /mutate} and {@code /validate}. */
public final class Reviews {
  private Reviews() {}

  public static ObjectNode toCreate(JsonNode object) {
    return (ObjectNode)
        Json.parse(
            new String(
                ReviewWriter.requestToCreate(object, Fixtures.NAMESPACE), StandardCharsets.UTF_8));
  }

  public static ObjectNode toCreate(String yaml) {
    return toCreate(Fixtures.tree(yaml));
  }

  public static ObjectNode toUpdate(JsonNode before, JsonNode after) {
    ObjectNode review = toCreate(after);
    review.withObjectProperty("request").put("operation", "UPDATE").set("oldObject", before);
    return review;
  }

  public static Review read(String body) {
    byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
    return ReviewReader.read(bytes, bytes.length).review();
  }
}
