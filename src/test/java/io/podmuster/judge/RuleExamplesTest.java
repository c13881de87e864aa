package io.podmuster.judge;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.rules.Finding;
import io.podmuster.rules.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the examples that {@code podmuster rules} and the rule reference show. */
class RuleExamplesTest {
  static Stream<String> rules() {
    return Catalogue.of(REGISTRY).rules().stream().map(Rule::id);
  }

  /** CheckClusterIT runs the examples of the one rule that needs an API server. */
  static Stream<String> offlineRules() {
    return rules().filter(id -> !id.equals("template.refused-by-api-server"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("offlineRules")
  void theBadExampleBreaksItsRule(String id) {
    Examples examples = Examples.of(id);
    assertThat(examples.judge(examples.bad(), REGISTRY)).extracting(Finding::rule).contains(id);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("rules")
  void theGoodExampleBreaksNoRule(String id) {
    Examples examples = Examples.of(id);
    assertThat(examples.judge(examples.good(), REGISTRY)).isEmpty();
  }

  @Test
  void everyIdIsWellFormedAndHasOneFolderOfExamples() throws IOException {
    assertThat(rules())
        .doesNotHaveDuplicates()
        .allMatch(id -> id.matches("[a-z]+\\.[a-z0-9]+(-[a-z0-9]+)*"));
    try (Stream<Path> folders = Files.list(Path.of("src/main/resources/rules"))) {
      assertThat(folders.map(folder -> folder.getFileName().toString()))
          .containsExactlyInAnyOrderElementsOf(rules().toList());
    }
  }
}
