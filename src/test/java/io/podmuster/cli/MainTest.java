package io.podmuster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class MainTest {
  @Test
  void theVersionIsThatOfTheBuild() throws IOException {
    assertThat(Run.podmuster("--version"))
        .isEqualTo(new Run(0, "podmuster " + Main.VERSION + "\n", ""));
    assertThat(Files.readString(Path.of("pom.xml")))
        .contains("<artifactId>podmuster</artifactId>\n  <version>" + Main.VERSION + "</version>");
  }

  @Test
  void helpNamesTheExitCodes() {
    Run run = Run.podmuster("--help");
    assertThat(run.exit()).isZero();
    assertThat(run.out()).contains("Usage: podmuster", "0 passed, 1 denied, 2 bad usage");
  }

  @Test
  void anUnknownCommandIsBadUsage() {
    Run run = Run.podmuster("frobnicate");
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains("frobnicate", "See 'podmuster --help'.").doesNotContain("\tat ");
  }
}
