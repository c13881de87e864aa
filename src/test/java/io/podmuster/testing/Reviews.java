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
  /** Of a Job that the rule dra.dangling-claim denies. */
  public static final String FAULTY_JOB =
      toCreate(
              """
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: a, resources: {claims: [{name: gpu}]}}]}}}
      """)
          .toString();

  private static final String LEADER =
      """
      apiVersion: v1
      kind: Pod
      metadata:
        name: serve-0
        labels: {leaderworkerset.sigs.k8s.io/name: serve, leaderworkerset.sigs.k8s.io/worker-index: "0"}
        annotations: {leaderworkerset.sigs.k8s.io/size: "2"}
      spec: {subdomain: serve, containers: [{name: main, image: server}], extra: HOLE}
      """;

  private Reviews() {}

  /** Of a pod that gets a patch, and has this JSON text in {@code spec.extra}. */
  public static String leaderWith(String json) {
    return toCreate(LEADER).toString().replace("\"HOLE\"", json);
  }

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
