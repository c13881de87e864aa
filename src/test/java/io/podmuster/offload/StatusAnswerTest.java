package io.podmuster.offload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podmuster.json.Field;
import io.podmuster.testing.Fixtures;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatusAnswerTest {
  private static final List<PodReference> ASKED =
      List.of(new PodReference("team-a", "p", "u", Map.of(), List.of("main"), List.of(), true));

  @Test
  void keepsOnlyWhatWasAskedFor() {
    String main =
        "{name: main, image: x, ready: true, state: {terminated: {exitCode: 2, reason: Error, message: long}}}";
    String answer =
        Fixtures.tree(
                "{all: [{UID: other}, {UID: u, containers: [{name: side}, %1$s, %1$s]}]}"
                    .formatted(main))
            .get("all")
            .toString();

    Map<String, Field> entries = read(answer);

    assertThat(entries).containsOnlyKeys("u");
    assertThat(entries.values())
        .extracting(Field::node)
        .asString()
        .isEqualTo(
            "["
                + Fixtures.tree(
                    "{containers: [{name: main, ready: true, state: {terminated: {exitCode: 2, reason: Error}}}]}")
                + "]");
  }

  @Test
  void nullIsAnAnswerWithoutEntries() {
    assertThat(read("null")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{}", "<html>", "[{}", "[{\"UID\":"})
  void anythingElseIsAFailure(String answer) {
    assertThatThrownBy(() -> read(answer)).hasMessage("its answer to /status is no list");
  }

  @Test
  void aHugeEntryNeverBecomesATree() {
    assertThatThrownBy(() -> read("[{\"containers\": [" + "{},".repeat(4_000_000) + "{}]}]"))
        .hasMessage("its answer to /status has more than 50000 JSON tokens for one pod");
  }

  @Test
  void aHugeAnswerIsRefused() {
    assertThatThrownBy(() -> read(" ".repeat(17 << 20)))
        .hasMessage("its answer to /status is longer than 16 MiB");
  }

  private static Map<String, Field> read(String text) {
    StatusAnswer answer = new StatusAnswer();
    answer.add(text.getBytes(StandardCharsets.UTF_8));
    return answer.entries(ASKED);
  }
}
