package io.podmuster.cli;

import io.podmuster.cluster.Cluster;
import io.podmuster.model.Context;
import io.podmuster.report.RunOutcome;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "audit",
    description = "Judge the workloads that are already in the cluster.",
    sortOptions = false)
final class AuditCommand implements Callable<Integer> {
  @Mixin private ReportOptions report = new ReportOptions();
  @Mixin private AllNamespacesOption allNamespaces = new AllNamespacesOption();
  @Mixin private ClusterOptions target = new ClusterOptions();
  @Mixin private ConfigOption config = new ConfigOption();
  @Spec private CommandSpec command = CommandSpec.create();

  @Override
  public Integer call() {
    PrintWriter err = command.commandLine().getErr();
    Context context = config.loadForJudging(err);
    RunOutcome outcome = report.newOutcome(context.registry());
    try (Cluster cluster = target.connect();
        ProgressLine progress = new ProgressLine(err, Terminal.showsProgress())) {
      new Audit(cluster, context, outcome, progress)
          .run(allNamespaces.isSet() ? "" : target.namespaceOr(cluster));
    }
    return report.finish(outcome, command.commandLine().getOut());
  }
}
