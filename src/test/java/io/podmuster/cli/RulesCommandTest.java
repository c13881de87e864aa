package io.podmuster.cli;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Json;
import io.podmuster.judge.Catalogue;
import io.podmuster.rules.Rule;
import io.podmuster.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RulesCommandTest {
  @Test
  void listsEveryRule() {
    assertThat(Run.podmuster("rules").out().lines())
        .hasSize(Catalogue.of(REGISTRY).rules().size() + 1);
    assertThat(Json.parse(Run.podmuster("rules", "-o", "json").out()).findValuesAsText("id"))
        .containsExactlyInAnyOrderElementsOf(
            Catalogue.of(REGISTRY).rules().stream().map(Rule::id).toList());
  }

  @Test
  void listsOneFamily() {
    assertThat(Run.podmuster("rules", "queue").out().lines().skip(1))
        .isNotEmpty()
        .allMatch(line -> line.startsWith("queue."));
  }

  @Test
  void showsOneRuleWithItsExamplesAndTheSeverityThatIsSet(@TempDir Path folder) throws IOException {
    Path settings = Files.writeString(folder.resolve("settings.yaml"), "rules: {dra.*: warn}");
    assertThat(Run.podmuster("rules", "dra.dangling-claim", "--config", settings.toString()).out())
        .startsWith("dra.dangling-claim: warn (by default deny)\n")
        .containsSubsequence("Bad:", "kind: ", "does not declare", "Good:", "resourceClaims");
  }

  @Test
  void suggestsTheRuleThatWasMeant() {
    Run run = Run.podmuster("rules", "dra.dangling-claims");
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains("Did you mean \"dra.dangling-claim\"?");
  }

  @Test
  void theRuleReferenceIsUpToDate() throws IOException {
    assertThat(Files.readString(Path.of("docs/rules.md")))
        .withFailMessage("docs/rules.md is stale. Run: make docs")
        .isEqualTo(Run.podmuster("rules", "-o", "markdown").out());
  }
}
