package io.podmuster.judge;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Meta;
import io.podmuster.testing.Case;
import io.podmuster.testing.Fixtures;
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

  private static void check(Case given) {
    Run run = Run.podmuster("check", "-o", "json", given.file().toString());
    Field last = Fixtures.object(given.yaml());
    List<String> verdicts =
        findings(run)
            .filter(
                finding ->
                    finding.get("kind").is(last.get("kind").text())
                        && finding.get("name").is(Meta.name(last)))
            .map(finding -> finding.get("severity").text() + " " + finding.get("field").text())
            .toList();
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

  private static Stream<Field> findings(Run run) {
    return Field.of(Json.parse(run.out())).get("findings").items().stream();
  }
}
