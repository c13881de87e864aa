package io.podmuster.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.testing.Fixtures;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackedTest {
  private static final String POD =
      "{kind: Pod, metadata: {name: \"\\U0001F680 é\", labels: {a: ''}}, spec: {n: [1, 2.5, null, true]}}";

  /** Unpacking so many others makes a packed object forget its tree. */
  private static Field packedLongAgo(JsonNode tree) {
    Field packed = Packed.pack(Field.of(tree));
    IntStream.range(0, 5000).forEach(i -> Packed.pack(Field.of(Json.object())));
    return packed;
  }

  @Test
  void readsLikeItsTree() {
    JsonNode tree = Fixtures.tree(POD);

    Field packed = packedLongAgo(tree);

    assertThat((Object) Packed.unpack(packed).node()).isNotSameAs(tree).isEqualTo(tree);
    assertThat((Object) packed.node()).isEqualTo(tree).hasToString(tree.toString());
    assertThat(packed.get("spec", "n").item(0).path()).hasToString("spec.n[0]");
    assertThat(packed.entries()).containsOnlyKeys("kind", "metadata", "spec");
  }

  @Test
  void onlyACopyCanBeChanged() {
    ObjectNode packed = (ObjectNode) packedLongAgo(Fixtures.tree(POD)).node();

    packed.deepCopy().withObjectProperty("metadata").put("name", "other");

    assertThatThrownBy(() -> packed.put("kind", "Job"))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThat((Object) packed).isEqualTo(Fixtures.tree(POD));
  }

  @Test
  void keepsEveryValueOfALargeObject() {
    ObjectNode tree = Json.object();
    ArrayNode values = tree.putArray("values");
    IntStream.range(0, TreeReader.MAX_VALUES + 10).forEach(values::add);

    assertThat((Object) packedLongAgo(tree).node()).isEqualTo(tree);
  }
}
