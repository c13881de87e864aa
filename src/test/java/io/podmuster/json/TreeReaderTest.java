package io.podmuster.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.testing.Fixtures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreeReaderTest {
  private static final Shape NAME = Shape.only().with("metadata", Shape.only("name"));

  private static List<TreeReader.Tree> readAll(String text, Shape shape) throws IOException {
    List<TreeReader.Tree> trees = new ArrayList<>();
    try (TreeReader reader =
        TreeReader.of(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)))) {
      while (reader.nextObject()) {
        trees.add(reader.read(shape, NAME));
      }
    }
    return trees;
  }

  private static JsonNode read(String text) throws IOException {
    return readAll(text, Shape.WHOLE).get(0).root();
  }

  @Test
  void readsWhatJacksonReads() throws IOException {
    String text =
        "{\"a\":[1,-2.5,4294967296,99999999999999999999,true,null,{},[]],\"\":\"\\ud83d\\ude80 é\"}";

    assertThat((Object) read(text)).isEqualTo(Json.parse(text));
  }

  @Test
  void aNameMayHaveAnyLength() throws IOException {
    String name = "n".repeat(1_000_000);

    assertThat(read("{\"" + name + "\":1}").path(name).asInt()).isEqualTo(1);
  }

  @Test
  void aNumberMayHaveAnyLength() throws IOException {
    String digits = "9".repeat(100_000);

    JsonNode object = read("{\"whole\":" + digits + ",\"part\":0." + digits + "}");

    assertThat(object.path("whole").asDouble()).isInfinite();
    assertThat(object.path("part").asDouble()).isEqualTo(1);
  }

  @Test
  void whatLiesTooDeepIsCutOffAndTheRestIsRead() throws IOException {
    JsonNode object =
        read("{\"deep\":" + "[{\"a\":".repeat(5000) + "1" + "}]".repeat(5000) + ",\"after\":2}");

    assertThat(object.path("after").asInt()).isEqualTo(2);
    assertThat(object.toString()).contains("null").hasSizeLessThan(TreeReader.MAX_DEPTH * 5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{%1$s,%2$s}", "{%2$s,%1$s}"})
  void tooManyValuesLeaveTheEssentialsAndTheNextObject(String order) throws IOException {
    String large =
        order.formatted(
            "\"metadata\":{\"labels\":{},\"name\":\"large\"}",
            "\"args\":[" + "[],".repeat(TreeReader.MAX_VALUES) + "[]]");

    assertThat(readAll(large + "\n{\"a\":1}", Shape.WHOLE))
        .containsExactly(
            new TreeReader.Tree(Fixtures.tree("{metadata: {name: large}}"), true),
            new TreeReader.Tree(Fixtures.tree("{a: 1}"), false));
  }

  @Test
  void whatAShapeLeavesOutDoesNotCount() throws IOException {
    String text =
        "{\"items\":[{\"name\":\"a\",\"args\":[" + "1,".repeat(TreeReader.MAX_VALUES) + "1]}]}";

    assertThat(readAll(text, Shape.WHOLE.with("items", Shape.allBut("args"))))
        .containsExactly(new TreeReader.Tree(Fixtures.tree("{items: [{name: a}]}"), false));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"a\":[1,", "{\"a\":", "{\"a\":1", "7", "<html>"})
  void aBrokenStreamIsAnError(String text) {
    assertThatThrownBy(() -> readAll(text, Shape.WHOLE)).isInstanceOf(IOException.class);
  }
}
