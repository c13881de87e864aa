package io.podmuster.cli;

import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.LiveView;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Context;
import io.podmuster.status.StatusReport;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "status",
    description = "List the gangs that wait or are broken, the worst first.",
    sortOptions = false)
final class StatusCommand implements Callable<Integer> {
  @Mixin private TextOrJsonOption output = new TextOrJsonOption();
  @Mixin private AllNamespacesOption allNamespaces = new AllNamespacesOption();
  @Mixin private ClusterOptions target = new ClusterOptions();
  @Mixin private ConfigOption config = new ConfigOption();
  @Spec private CommandSpec command = CommandSpec.create();

  @Override
  public Integer call() {
    Context context = config.loadForJudging(command.commandLine().getErr());
    try (Cluster cluster = target.connect()) {
      String namespace = allNamespaces.isSet() ? "" : target.namespaceOr(cluster);
      OccupantsView live = new OccupantsView(cluster);
      ListingView view = new ListingView(live, namespace);
      List<Field> pods =
          view.list(Kinds.POD, namespace)
              .orElseThrow(
                  () ->
                      new CommandException(
                          "cannot list pods: " + live.failures().get(Kinds.POD.resource())));
      if (pods.isEmpty()
          && !namespace.isEmpty()
          && new LiveView(cluster).get(Kinds.NAMESPACE, "", namespace).isAbsent()) {
        throw new CommandException("there is no namespace \"" + namespace + "\"");
      }
      StatusReport report =
          StatusReport.of(context.with(view), namespace, Instant.now(), live::failures);
      PrintWriter out = command.commandLine().getOut();
      if (output.isJson()) {
        out.println(report.toJson().toPrettyString());
      } else {
        report.lines().forEach(out::println);
      }
      return ExitCode.PASSED;
    }
  }
}
