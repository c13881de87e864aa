package io.podmuster.cli;

import io.podmuster.judge.Catalogue;
import io.podmuster.model.Registry;
import io.podmuster.report.ReportFormat;
import io.podmuster.report.RunOutcome;
import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** The options of the commands that print findings. */
final class ReportOptions {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (default), json, sarif, junit or github.")
  private ReportFormat format = ReportFormat.TEXT;

  @Option(names = "--strict", description = "Fail on warnings too.")
  private boolean strict;

  RunOutcome newOutcome(Registry registry) {
    return new RunOutcome(Main.VERSION, Catalogue.of(registry).rules(), strict);
  }

  /** Prints the outcome and returns the exit code. */
  int finish(RunOutcome outcome, PrintWriter out) {
    format.write(outcome, out, Terminal.showsColour());
    return ExitCode.of(outcome);
  }
}
