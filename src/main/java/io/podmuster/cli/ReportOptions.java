package io.podmuster.cli;

import io.podmuster.report.Format;
import io.podmuster.report.Outcome;
import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** The options of the commands that print findings. */
final class ReportOptions {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (default), json, sarif, junit or github.")
  private Format format = Format.TEXT;

  @Option(names = "--strict", description = "Fail on warnings too.")
  private boolean strict;

  Outcome newOutcome() {
    return new Outcome(Main.VERSION, strict);
  }

  /** Prints the outcome and returns the exit code. */
  int finish(Outcome outcome, PrintWriter out) {
    format.write(outcome, out, Terminal.showsColour());
    if (outcome.isIncomplete()) {
      return Exit.UNUSABLE;
    }
    return outcome.fails() ? Exit.DENIED : Exit.PASSED;
  }
}
