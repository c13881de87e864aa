package io.podmuster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What users of kubectl expect. */
class HabitsTest {
  @Test
  void versionAndHelpAreCommandsToo() {
    assertThat(Run.podmuster("version")).isEqualTo(Run.podmuster("--version"));
    assertThat(Run.podmuster("help", "check")).isEqualTo(Run.podmuster("check", "--help"));
    assertThat(Run.podmuster("help")).isEqualTo(Run.podmuster("--help"));
    assertThat(Run.podmuster("help", "chek").exit()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "s, serve snapshot status :4",
    "check --ex, --exclude :4",
    "check -o s, sarif :4",
    "check ma, :0",
    "help pl, plan :4",
    "rules dra.dang, dra.dangling-claim :4",
    "completion z, zsh :4"
  })
  void completesTheLastWord(String words, String answer) {
    assertThat(Run.podmuster(("__complete " + words).split(" ")).out().lines())
        .containsExactly(answer.split(" "));
  }
}
