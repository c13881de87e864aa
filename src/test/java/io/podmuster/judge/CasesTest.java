package io.podmuster.judge;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Meta;
import io.podmuster.testing.Case;
import io.podmuster.testing.Run;
import io.podmuster.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The conformance cases and upstream's own manifests, through {@code podmuster check}. */
class CasesTest {
  @TestFactory
  Stream<DynamicTest> eachCaseGetsItsVerdictAtItsField() throws IOException {
    return Case.all().stream()
        .map(each -> DynamicTest.dynamicTest(each.toString(), () -> check(each)));
  }

  /**
   * A case's field is only a suggestion here, but the finding must lead into the spec or metadata.
   */
  @TestFactory
  Stream<DynamicTest> eachClusterCaseGetsItsVerdictAndNoTwinGetsAFinding() throws IOException {
    return Case.ofClusters().stream()
        .map(each -> DynamicTest.dynamicTest(each.toString(), () -> checkCluster(each)));
  }

  @TestFactory
  Stream<DynamicTest> eachFileCaseGetsItsResult() throws IOException {
    try (Stream<Path> inputs = Files.list(Shared.path("cases-files"))) {
      return inputs.sorted().toList().stream()
          .map(
              each ->
                  DynamicTest.dynamicTest(each.getFileName().toString(), () -> checkFiles(each)));
    }
  }

  private static void checkFiles(Path input) throws IOException {
    Path header = Files.isDirectory(input) ? input.resolve("EXPECT.txt") : input;
    Case given = new Case(input, Files.readString(header));
    Run run = Run.podmuster("check", "-o", "json", input.toString());
    if (given.header("expect").equals("deny")) {
      check(given);
      return;
    }
    boolean unrendered = given.header("expect").equals("unrendered");
    assertThat(findings(run)).isEmpty();
    assertThat(Json.parse(run.out()).get("problems"))
        .hasSize(unrendered ? 1 : 0)
        .allMatch(problem -> problem.toString().contains("unrendered"));
    assertThat(run.exit()).isEqualTo(unrendered ? 2 : 0);
  }

  private static void checkCluster(Case given) {
    Run run = Run.podmuster("check", "--complete", "-o", "json", given.file().toString());
    String expected = given.header("expect");
    if (expected.equals("allow")) {
      assertThat(findings(run)).isEmpty();
    } else {
      assertThat(verdictsOnLast(run, given))
          .isNotEmpty()
          .allMatch(verdict -> verdict.matches(expected + " (spec|metadata)\\..+"));
    }
    assertThat(run.exit()).as(run.out()).isEqualTo(expected.equals("deny") ? 1 : 0);
  }

  private static List<String> verdictsOnLast(Run run, Case given) {
    Field last = given.last();
    return findings(run)
        .filter(
            finding ->
                finding.get("kind").is(last.get("kind").text())
                    && finding.get("name").is(Meta.name(last)))
        .map(finding -> finding.get("severity").text() + " " + finding.get("field").text())
        .toList();
  }

  private static void check(Case given) {
    Run run = Run.podmuster("check", "-o", "json", given.file().toString());
    List<String> verdicts = verdictsOnLast(run, given);
    String expected = given.header("expect");
    if (expected.equals("allow")) {
      assertThat(verdicts).isEmpty();
    } else {
      assertThat(verdicts).contains(expected + " " + given.header("field"));
    }
    assertThat(run.exit()).as(run.out()).isEqualTo(expected.equals("deny") ? 1 : 0);
  }

  @Test
  void nothingThatUpstreamShipsIsDenied() throws IOException {
    Path runtimes = Shared.path("upstream/trainer-runtimes");
    List<String> denials = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Shared.path("upstream/examples"))) {
      List<Path> examples = files.filter(Files::isRegularFile).toList();
      assertThat(examples).isNotEmpty();
      for (Path example : examples) {
        Run run = Run.podmuster("check", "-o", "json", example.toString(), runtimes.toString());
        assertThat(run.exit()).as(run.err()).isLessThan(2);
        findings(run)
            .filter(finding -> finding.get("severity").is("deny"))
            .forEach(finding -> denials.add(finding.node().toString()));
      }
    }
    assertThat(denials).isEmpty();
  }

  @Test
  void nineInTenFilesOfTheCorpusAreJudged() throws IOException {
    try (Stream<Path> files = Files.walk(Shared.path("corpus"))) {
      List<Run> runs =
          files
              .filter(file -> file.toString().matches(".*\\.ya?ml"))
              .map(file -> Run.podmuster("check", file.toString()))
              .toList();
      assertThat(runs).allSatisfy(run -> assertThat(run.exit()).as(run.out()).isZero());
      assertThat(runs)
          .filteredOn(run -> run.out().startsWith("Nothing was judged"))
          .hasSizeLessThanOrEqualTo(runs.size() / 10);
    }
  }

  @Test
  void nothingInTheCorpusIsDeniedOrBlamedOnItsProgram() throws IOException {
    try (Stream<Path> files = Files.walk(Shared.path("corpus"))) {
      List<Path> manifests = files.filter(file -> file.toString().matches(".*\\.ya?ml")).toList();
      assertThat(manifests).isNotEmpty();
      assertThat(
              manifests.stream()
                  .flatMap(file -> findings(Run.podmuster("check", "-o", "json", file.toString()))))
          .noneMatch(
              finding ->
                  finding.get("severity").is("deny")
                      || finding.get("rule").text().startsWith("program."));
    }
  }

  private static Stream<Field> findings(Run run) {
    return Field.of(Json.parse(run.out())).get("findings").items().stream();
  }
}
