package io.podmuster.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonPatchTest {
  private static final FieldPath LABELS = FieldPath.of("metadata", "labels");
  private static final FieldPath GATES = FieldPath.of("spec", "gates");

  @Test
  void makesAMissingParentOnceAndEscapesKeys() {
    JsonPatch patch = new JsonPatch(Fixtures.tree("{metadata: {labels: null}}"));

    patch.set(LABELS.key("a/b"), "1");
    patch.set(LABELS.key("c~/d"), "2");
    patch.set(LABELS.key("a/b"), "1");
    patch.fill(LABELS.key("c~/d"), "3");

    assertThat(patch.operations())
        .containsExactly(
            Fixtures.tree("{op: add, path: /metadata/labels, value: {a/b: '1'}}"),
            Fixtures.tree("{op: add, path: /metadata/labels/c~0~1d, value: '2'}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{spec: {}}",
        "{spec: {gates: []}}",
        "{spec: {gates: [theirs], unknown: 1.50}}"
      })
  void anotherLibraryReachesTheSameDocument(String given) {
    JsonPatch patch = new JsonPatch(Fixtures.tree(given));

    patch.append(GATES, TextNode.valueOf("last"));
    patch.insert(GATES, 0, TextNode.valueOf("first"));

    assertThat(io.fabric8.zjsonpatch.JsonPatch.apply(patch.operations(), Fixtures.tree(given)))
        .isEqualTo(patch.document().node());
    assertThat(patch.document().get("spec", "gates").items())
        .extracting(Field::text)
        .startsWith("first")
        .endsWith("last");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"{spec: 7} | spec", "{spec: {gates: {}}} | spec.gates"})
  void namesTheFieldOfAnotherType(String given, String field) {
    assertThatThrownBy(() -> new JsonPatch(Fixtures.tree(given)).append(GATES, Json.object()))
        .isInstanceOfSatisfying(
            WrongTypeException.class, e -> assertThat(e.field()).hasToString(field));
  }
}
