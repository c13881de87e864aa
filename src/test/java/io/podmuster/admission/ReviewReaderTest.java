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
        arguments("nothing", "", "the body is not a JSON object"),
        arguments("a list", "[]", "the body is not a JSON object"),
        arguments("half a body", "{\"request\": {", "the body is not JSON: it ends early"),
        arguments("bad syntax", "{\n\"a\" 1}", "the body is not JSON: see line 2, column 5"),
        arguments("two values", "{} {}", "the body holds more than one JSON value"),
        arguments(
            "depth in a skipped part",
            "{\"request\":{\"object\":{\"status\":" + "[".repeat(9999),
            "the body is not JSON: it ends early"),
        arguments(
            "an endless number",
            withValue("9".repeat(2000)),
            "the body holds a number of more than 1000 digits"),
        arguments(
            "an older version",
            changed("", "apiVersion", "\"admission.k8s.io/v1beta1\""),
            no + "apiVersion must be admission.k8s.io/v1"),
        arguments(
            "another kind", changed("", "kind", "\"Pod\""), no + "kind must be AdmissionReview"),
        arguments("no request", changed("", "request", "null"), no + "request must be an object"),
        arguments(
            "no uid",
            changed("/request", "uid", "7"),
            no + "request.uid must be a string that is not empty"),
        arguments(
            "a kind as text",
            changed("/request", "kind", "\"Pod\""),
            no + "request.kind must be an object"),
        arguments(
            "a group as a list",
            changed("/request/kind", "group", "[]"),
            no + "request.kind.group must be a string"),
        arguments(
            "an unknown operation",
            changed("/request", "operation", "\"PUT\""),
            no + "request.operation must be CREATE, UPDATE, DELETE or CONNECT"),
        arguments(
            "dryRun as text",
            changed("/request", "dryRun", "\"no\""),
            no + "request.dryRun must be true or false"),
        arguments(
            "a creation of nothing",
            changed("/request", "object", "null"),
            no + "request.object must be an object"),
        arguments(
            "an update of nothing",
            changed("/request", "operation", "\"UPDATE\""),
            no + "request.oldObject must be an object"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("refusals")
  void refuses(String story, String body, String message) {
    assertThatThrownBy(() -> Reviews.read(body))
        .hasMessage(message)
        .isInstanceOf(BadReviewException.class);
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
