package io.podmuster.cli;

import io.podmuster.judge.Catalogue;
import io.podmuster.plan.PlanFormat;
import io.podmuster.plan.Planner;
import io.podmuster.report.RunOutcome;
import io.podmuster.text.Printable;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "plan",
    description = "Show the groups that Podmuster would make for manifests, and whether they fit.",
    sortOptions = false)
final class PlanCommand implements Callable<Integer> {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (default) or json.")
  private PlanFormat format = PlanFormat.TEXT;

  @Option(names = "--strict", description = "Fail on warnings too.")
  private boolean strict;

  @Mixin private Inputs inputs = new Inputs();
  @Spec private CommandSpec command = CommandSpec.create();

  @Override
  public Integer call() {
    Planner planner = new Planner();
    PrintWriter err = command.commandLine().getErr();
    RunOutcome outcome =
        inputs.judge(
            registry -> new RunOutcome(Main.VERSION, Catalogue.of(registry).rules(), strict),
            planner::add,
            err);
    outcome
        .problems()
        .forEach(problem -> err.println(Printable.of(problem.at() + ": " + problem.message())));
    format.write(planner.plans(), command.commandLine().getOut());
    return ExitCode.of(outcome);
  }
}
