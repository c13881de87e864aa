package io.podmuster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.testing.Run;
import io.podmuster.testing.Yamls;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Exclusions, silencing comments and baselines. */
class AdoptionTest {
  private static final String BAD = Yamls.job(1, "containers: [{name: main}]");
  private static final String RULE = "template.missing-image";

  @TempDir Path folder;

  @Test
  void ignoreFilesHaveGitsSyntax() {
    Repository repository =
        new Repository(folder)
            .with(".podmusterignore", "# old\r\n/old/\r\n*.draft.yaml\r\n")
            .with("old/a.yaml", BAD)
            .with("x/old/a.yaml", BAD)
            .with("x/.podmusterignore", "!b.draft.yaml")
            .with("x/a.draft.yaml", BAD)
            .with("x/b.draft.yaml", BAD);

    assertThat(repository.findings())
        .containsExactly(RULE + " in x/b.draft.yaml", RULE + " in x/old/a.yaml");
    assertThat(repository.skipped()).containsExactly("excluded old", "excluded x/a.draft.yaml");
    assertThat(repository.findings("--exclude", "**/old", "--exclude", "x/b.*")).isEmpty();
  }

  @Test
  void aCommentSilencesOneRuleOnOneObject() {
    String comment = "---\n# podmuster: ignore " + RULE + " -- the pipeline sets it\n";
    Field report =
        new Repository(folder)
            .with("a.yaml", BAD.replace("---\n", comment) + BAD.replace("train", "other"))
            .report();

    assertThat(report.get("findings").items())
        .extracting(each -> each.get("name").text())
        .containsExactly("other");
    assertThat(report.get("exemptions").item(0).get("reason").text())
        .isEqualTo("the pipeline sets it");
  }

  @Test
  void aCommentAboveTheSeparatorIsAboutWhatFollows() {
    String comment = "# podmuster: ignore " + RULE + " -- set later\n";
    Field report =
        new Repository(folder)
            .with(
                "a.yaml",
                comment
                    + "\n"
                    + BAD
                    + BAD.replace("train", "middle")
                    + comment
                    + BAD.replace("train", "last"))
            .report();

    assertThat(report.get("findings").items())
        .extracting(each -> each.get("name").text())
        .containsExactly("middle");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          1; note: |~  echo~  WORDS
          1; note: >-~  WORDS
          1; note: "a WORDS"
          1; note: 'a~  WORDS'
          0; note: "a WORDS" WORDS
          0; note: | WORDS~  echo
          0; note: &script |- WORDS~  echo
          0; note: |~  echo~WORDS
          0; note: a WORDS
          """)
  void theWordsSilenceOnlyInAComment(int exit, String member) {
    String pod =
        "apiVersion: v1\nkind: Pod\nspec: {containers: [{name: a}]}\nmetadata:\n name: a\n annotations:\n  ";
    String text =
        member.replace("~", "\n  ").replace("WORDS", "# podmuster: ignore " + RULE + " -- later");

    assertThat(new Repository(folder).with("a.yaml", pod + text + "\n").run().exit())
        .isEqualTo(exit);
  }

  @ParameterizedTest
  @CsvSource({RULE + ", gives no reason", "template.missing-imag because, is no rule"})
  void aFaultyCommentSilencesNothingAndSaysSo(String comment, String message) {
    Run run = new Repository(folder).with("a.yaml", BAD + "# podmuster: ignore " + comment).run();

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.out()).contains(message);
  }

  @Test
  void aBaselineSurvivesMovedLinesAndFailsOnNewFindings() {
    Repository repository = new Repository(folder).with("a.yaml", BAD);
    String baseline = folder.resolve("baseline.json").toString();
    assertThat(repository.run("--write-baseline", baseline).exit()).isZero();

    repository.with(
        "a.yaml",
        "\n\n" + BAD.replace("[{name: main}]", "[{name: new, image: a},\n {name: main}]"));
    assertThat(repository.run("--strict", "--baseline", baseline).out())
        .endsWith("0 errors, 0 warnings, 1 in the baseline.\n");

    assertThat(repository.with("b.yaml", BAD).findings("--baseline", baseline))
        .containsExactly(RULE + " in b.yaml");
    assertThat(repository.run("--baseline", folder.resolve("a.yaml").toString()).exit())
        .isEqualTo(2);
  }

  @Test
  void sarifsFingerprintsSurviveMovedLinesToo() {
    Repository repository = new Repository(folder);
    JsonNode before =
        Json.parse(repository.with("a.yaml", BAD).run("-o", "sarif").out())
            .findValue("partialFingerprints");

    assertThat(before)
        .hasSize(1)
        .isEqualTo(
            Json.parse(repository.with("a.yaml", "\n" + BAD).run("-o", "sarif").out())
                .findValue("partialFingerprints"));
  }
}
