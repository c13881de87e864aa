package io.podmuster.cli;

import io.podmuster.report.RunOutcome;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = "Judge manifests before they are applied.",
    sortOptions = false)
final class CheckCommand implements Callable<Integer> {
  @Mixin private ReportOptions report = new ReportOptions();
  @Mixin private Inputs inputs = new Inputs();
  @Mixin private BaselineOptions baseline = new BaselineOptions();
  @Spec private CommandSpec command = CommandSpec.create();

  @Override
  public Integer call() {
    RunOutcome outcome =
        inputs.judge(
            report::newOutcome,
            (kind, object, namespace, judgement, context) -> {},
            command.commandLine().getErr());
    baseline.apply(outcome);
    return report.finish(outcome, command.commandLine().getOut());
  }
}
