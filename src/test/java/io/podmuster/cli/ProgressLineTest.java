package io.podmuster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  private static String shown(boolean onTerminal) {
    StringWriter err = new StringWriter();
    try (ProgressLine progress = new ProgressLine(new PrintWriter(err), onTerminal)) {
      progress.show("Reading pods");
    }
    return err.toString();
  }

  @Test
  void leavesATerminalCleanAndWritesNothingToALog() {
    assertThat(shown(true)).isEqualTo("\r\u001b[KReading pods\r\u001b[K");
    assertThat(shown(false)).isEmpty();
  }
}
