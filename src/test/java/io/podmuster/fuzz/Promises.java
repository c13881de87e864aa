package io.podmuster.fuzz;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.zjsonpatch.JsonPatch;
import io.podmuster.admission.BadReviewException;
import io.podmuster.admission.Excess;
import io.podmuster.admission.Review;
import io.podmuster.admission.ReviewReader;
import io.podmuster.admission.ReviewWriter;
import io.podmuster.admission.Verdict;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.judge.Judge;
import io.podmuster.judge.ObjectsView;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.manifest.Document;
import io.podmuster.manifest.Manifests;
import io.podmuster.model.Integration;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import io.podmuster.testing.Reviews;
import io.podmuster.testing.Webhooks;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What holds for any input at all. An exception that escapes here would be a 500 or a crash. */
final class Promises {
  private Promises() {}

  static void mangledObject(Mangler mangler) {
    Seed seed = mangler.pick(Seed.ALL);
    boolean isUpdate = mangler.oneIn(3);
    ObjectNode review =
        isUpdate ? Reviews.toUpdate(seed.before(), seed.object()) : Reviews.toCreate(seed.object());
    ObjectNode request = review.withObjectProperty("request");
    String part = isUpdate && mangler.oneIn(3) ? "oldObject" : "object";
    request.set(part, mangler.tree(request.get(part)));
    assertThat(review(seed, Json.bytes(review))).as("an answer to %s", review).isTrue();
  }

  /** Spoiled first, so that faults are multiplied too. */
  static void widenedObject(Mangler mangler) {
    Seed sound = mangler.pick(Seed.ALL);
    ObjectNode object =
        (ObjectNode) (mangler.oneIn(2) ? mangler.tree(sound.object()) : sound.object().deepCopy());
    object.set("apiVersion", sound.object().get("apiVersion"));
    object.set("kind", sound.object().get("kind"));
    // Whatever else has gone, this can be widened.
    if (!object.path("metadata").isObject()) {
      object.putObject("metadata");
    }
    Seed seed =
        new Seed(sound.manifest(), sound.settings(), sound.cluster(), sound.before(), object);
    WideReview wide = WideReview.drawn(seed, mangler);
    assertThat(review(seed, wide.body().get())).as("an answer to %s", wide.name()).isTrue();
  }

  static void nestedObject(Mangler mangler) {
    Seed seed = mangler.pick(Seed.ALL);
    int depth = mangler.pick(List.of(252, 253, 1001, 10_200));
    ObjectNode object = (ObjectNode) mangler.tree(seed.object());
    object.put(mangler.pick(List.of("spec", "metadata", "extra")), "HOLE");
    String review = Reviews.toUpdate(seed.before(), object).toString();
    review(
        seed,
        review
            .replace("\"HOLE\"", "[".repeat(depth) + "]".repeat(depth))
            .getBytes(StandardCharsets.UTF_8));
  }

  static void mangledScale(Mangler mangler) {
    Seed seed = mangler.pick(Seed.ALL);
    Kind parent = REGISTRY.kindOf(Field.of(seed.object())).orElseThrow();
    ObjectNode scale =
        Fixtures.tree("{apiVersion: autoscaling/v1, kind: Scale, spec: {replicas: 3}}");
    scale.set("metadata", seed.object().get("metadata"));
    ObjectNode review = Reviews.toUpdate(scale, scale);
    ObjectNode request = review.withObjectProperty("request").put("subResource", "scale");
    request.putObject("resource").put("group", parent.group()).put("resource", parent.plural());
    request.putObject("object").set("spec", mangler.tree(scale.get("spec")));
    assertThat(review(seed, Json.bytes(review))).as("an answer to %s", review).isTrue();
  }

  static void mangledEnvelope(Mangler mangler) {
    Seed seed = mangler.pick(Seed.ALL);
    ObjectNode review = Reviews.toCreate(seed.object());
    review(
        seed,
        mangler.oneIn(2) ? Json.bytes(mangler.tree(review)) : mangler.text(review.toString()));
  }

  static void mangledManifest(Mangler mangler) {
    Seed seed = mangler.pick(Seed.ALL);
    manifest(
        seed,
        mangler.oneIn(4) ? Json.bytes(mangler.tree(seed.object())) : mangler.text(seed.manifest()));
  }

  /** Returns whether the body was a review. */
  static boolean review(Seed seed, byte[] body) {
    try {
      ReviewReader.Parsed parsed = ReviewReader.read(body, body.length);
      Review review = parsed.review();
      Webhooks webhooks =
          new Webhooks(seed.settings(), confinedTo(review.namespace(), seed.cluster()));
      Excess excess = parsed.excess().orElse(null);
      if (excess != null) {
        respond(review, webhooks.validating().review(review, excess));
        respond(review, webhooks.mutating().review(review, excess));
        return true;
      }
      JsonNode validated =
          respond(review, webhooks.validating().review(review).toCompletableFuture().join());
      assertThat(validated.has("patch")).isFalse();

      JsonNode mutated = respond(review, webhooks.mutating().review(review));
      if (mutated.has("patch")) {
        JsonNode patched =
            JsonPatch.apply(
                Json.mapper().readTree(mutated.get("patch").binaryValue()),
                Json.mapper().readTree(body).at("/request/object"));
        ObjectNode again = (ObjectNode) Json.mapper().readTree(body);
        again.withObjectProperty("request").set("object", patched);
        assertThat(webhooks.mutating().review(Reviews.read(again.toString())).patch())
            .as("a second pass")
            .isEmpty();
      }
      return true;
    } catch (BadReviewException refused) {
      assertThat(refused.getMessage()).startsWith("the ").doesNotContain("Exception", "jackson");
      return false;
    } catch (IOException | RuntimeException | AssertionError e) {
      throw new AssertionError(
          "for the body " + new String(body, StandardCharsets.UTF_8) + ": " + e, e);
    }
  }

  static void manifest(Seed seed, byte[] text) {
    try {
      Manifests manifests = new Manifests(REGISTRY, Fixtures.NAMESPACE);
      manifests.add("input.yaml", text);
      assertThat(manifests.problems())
          .allSatisfy(problem -> assertThat(problem.at().line()).isPositive());
      List<Field> objects = manifests.objects().stream().map(Document::root).toList();
      Judge judge =
          new Judge(
              Known.context(
                  seed.settings(),
                  new ObjectsView(REGISTRY, objects, Fixtures.NAMESPACE, ClusterView.BLIND)));
      for (Document document : manifests.objects()) {
        REGISTRY.kindOf(document.root()).filter(REGISTRY::isJudged).stream()
            .flatMap(
                kind -> judge.judge(kind, document.root(), Fixtures.NAMESPACE).findings().stream())
            .forEach(finding -> assertThat(document.locate(finding.field()).line()).isPositive());
      }
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(
          "for the manifest\n" + new String(text, StandardCharsets.UTF_8) + "\n" + e, e);
    }
  }

  private static JsonNode respond(Review review, Verdict verdict) throws IOException {
    JsonNode response =
        Json.mapper().readTree(ReviewWriter.write(review, verdict)).path("response");
    assertThat(response.path("uid").asText()).isEqualTo(review.uid());
    assertThat(response.at("/status/message").asText().isEmpty())
        .isEqualTo(response.path("allowed").asBoolean());
    String warnings =
        response.path("warnings").valueStream().map(JsonNode::asText).collect(Collectors.joining());
    assertThat(warnings).hasSizeLessThanOrEqualTo(4096).doesNotContainPattern("\\p{Cc}");
    return response;
  }

  /** A message cannot reveal another namespace's objects if they are never looked at. */
  private static ClusterView confinedTo(String allowed, ClusterView cluster) {
    return new ForwardingView(cluster) {
      @Override
      public Lookup get(Kind kind, String namespace, String name) {
        check(kind, namespace);
        return cluster.get(kind, namespace, name);
      }

      @Override
      public Optional<List<Field>> list(Kind kind, String namespace) {
        check(kind, namespace);
        return cluster.list(kind, namespace);
      }

      @Override
      public List<Field> listBy(
          Kind kind, String namespace, Function<Field, String> key, String value) {
        check(kind, namespace);
        return cluster.listBy(kind, namespace, key, value);
      }

      private void check(Kind kind, String namespace) {
        boolean isShared =
            !kind.namespaced()
                || Lists.any(
                    REGISTRY.all(Integration.ConsultedObject.class),
                    one -> one.kind().equals(kind) && one.namespace().equals(namespace));
        assertThat(isShared ? allowed : namespace)
            .as("the namespace of a %s that is read", kind)
            .isEqualTo(allowed);
      }
    };
  }
}
