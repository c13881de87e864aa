package io.podmuster.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Reviews;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ReviewReaderTest {
  private static final String POD =
      "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {x: HOLE}}";

  @Test
  void readsWhatTheApiServerSends() {
    Review review =
        Reviews.read(
            """
        {"kind": "AdmissionReview", "apiVersion": "admission.k8s.io/v1", "request": {
          "uid": "u", "kind": {"group": "autoscaling", "version": "v1", "kind": "Scale"},
          "resource": {"group": "apps", "version": "v1", "resource": "deployments"}, "subResource": "scale",
          "name": "web", "namespace": "team-a", "operation": "UPDATE", "userInfo": {"username": "alice"},
          "object": {"spec": {"replicas": 1099511627776}}, "oldObject": {"spec": {}}, "dryRun": true, "future": [1]}}""");

    assertThat(review)
        .isEqualTo(
            new Review(
                "u",
                "autoscaling/v1",
                "Scale",
                "apps",
                "deployments",
                "scale",
                "UPDATE",
                "team-a",
                "web",
                "alice",
                true,
                Json.parse("{\"spec\": {\"replicas\": 1099511627776}}"),
                Json.parse("{\"spec\": {}}")));
  }

  @Test
  void skipsTheObjectsOwnStatusAndManagedFieldsOnly() {
    String kept =
        "spec: {status: a, template: {metadata: {managedFields: [b]}}, n: [1.5, true, null, 99999999999999999999]}";
    Review review =
        Reviews.read(
            Reviews.toCreate(
                    "{apiVersion: v1, kind: Pod, metadata: {managedFields: [{a: b}], labels: {status: c}}, status: {phase: Pending}, "
                        + kept
                        + "}")
                .toString());

    assertThat(review.object())
        .isEqualTo(
            Fixtures.tree(
                "{apiVersion: v1, kind: Pod, metadata: {labels: {status: c}}, " + kept + "}"));
    assertThat(review.oldObject().isMissingNode()).isTrue();
  }

  @Test
  void keepsAVeryLongKey() {
    String key = "k".repeat(60_000);

    assertThat(Reviews.read(withValue("{\"" + key + "\":1}")).object().at("/spec/x").has(key))
        .isTrue();
  }

  @Test
  void takesExactly256Levels() {
    assertThat(Reviews.read(withValue("[".repeat(252) + "]".repeat(252))).kind()).isEqualTo("Pod");
  }

  static Stream<Arguments> refusals() {
    String no = "the body is no AdmissionReview: ";
    return Stream.of(
        arguments("nothing", "", 400, "the body is not a JSON object"),
        arguments("a list", "[]", 400, "the body is not a JSON object"),
        arguments("half a body", "{\"request\": {", 400, "the body is not JSON: it ends early"),
        arguments("bad syntax", "{\n\"a\" 1}", 400, "the body is not JSON: see line 2, column 5"),
        arguments("two values", "{} {}", 400, "the body holds more than one JSON value"),
        arguments(
            "257 levels",
            withValue("[".repeat(253) + "]".repeat(253)),
            400,
            "the body nests more than 256 levels deep"),
        arguments(
            "depth in a skipped part",
            "{\"request\":{\"object\":{\"status\":" + "[".repeat(9999),
            400,
            "the body nests more than 256 levels deep"),
        arguments(
            "an endless number",
            withValue("9".repeat(2000)),
            400,
            "the body holds a number of more than 1000 digits"),
        arguments(
            "too many values",
            withValue("[" + "{},".repeat(200_000) + "0]"),
            413,
            "the review holds more than 200000 JSON values"),
        arguments(
            "an older version",
            changed("", "apiVersion", "\"admission.k8s.io/v1beta1\""),
            400,
            no + "apiVersion must be admission.k8s.io/v1"),
        arguments(
            "another kind",
            changed("", "kind", "\"Pod\""),
            400,
            no + "kind must be AdmissionReview"),
        arguments(
            "no request", changed("", "request", "null"), 400, no + "request must be an object"),
        arguments(
            "no uid",
            changed("/request", "uid", "7"),
            400,
            no + "request.uid must be a string that is not empty"),
        arguments(
            "a kind as text",
            changed("/request", "kind", "\"Pod\""),
            400,
            no + "request.kind must be an object"),
        arguments(
            "a group as a list",
            changed("/request/kind", "group", "[]"),
            400,
            no + "request.kind.group must be a string"),
        arguments(
            "an unknown operation",
            changed("/request", "operation", "\"PUT\""),
            400,
            no + "request.operation must be CREATE, UPDATE, DELETE or CONNECT"),
        arguments(
            "dryRun as text",
            changed("/request", "dryRun", "\"no\""),
            400,
            no + "request.dryRun must be true or false"),
        arguments(
            "a creation of nothing",
            changed("/request", "object", "null"),
            400,
            no + "request.object must be an object"),
        arguments(
            "an update of nothing",
            changed("/request", "operation", "\"UPDATE\""),
            400,
            no + "request.oldObject must be an object"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("refusals")
  void refuses(String story, String body, int status, String message) {
    assertThatThrownBy(() -> Reviews.read(body))
        .hasMessage(message)
        .isInstanceOfSatisfying(
            BadReviewException.class, bad -> assertThat(bad.status()).isEqualTo(status));
  }

  private static String withValue(String json) {
    return Reviews.toCreate(POD).toString().replace("\"HOLE\"", json);
  }

  private static String changed(String parent, String member, String json) {
    ObjectNode review = Reviews.toCreate(POD);
    ((ObjectNode) review.at(parent)).set(member, Json.parse(json));
    return review.toString();
  }
}
