package io.podmuster.cli;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.rules.NearNames;
import io.podmuster.why.Diagnosis;
import io.podmuster.why.KindNames;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "why",
    description = "Explain why a workload's pods are not running.",
    sortOptions = false,
    footer = "%nThe exit code is 1 if the answer is \"never\".")
final class WhyCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..2",
      paramLabel = "KIND/NAME",
      hideParamSyntax = true,
      description = "The workload, as kubectl names it: lws/serve, job train.")
  private List<String> words = new ArrayList<>();

  @Mixin private TextOrJsonOption output = new TextOrJsonOption();
  @Mixin private ClusterOptions target = new ClusterOptions();
  @Mixin private ConfigOption config = new ConfigOption();
  @Spec private CommandSpec command = CommandSpec.create();

  @Override
  public Integer call() {
    String[] parts = String.join("/", words).split("/", -1);
    if (parts.length != 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
      throw new CommandException(
          "expected KIND/NAME, such as job/train, not \"" + String.join(" ", words) + "\"");
    }

    Context context = config.loadForJudging(command.commandLine().getErr());
    List<Kind> kinds = kinds(parts[0], context.registry());
    try (Cluster cluster = target.connect()) {
      Field object = find(cluster, kinds, target.namespaceOr(cluster), parts[1]);
      OccupantsView view = new OccupantsView(cluster);
      Diagnosis diagnosis = Diagnosis.of(object, context.with(view), Instant.now(), view::failures);
      PrintWriter out = command.commandLine().getOut();
      if (output.isJson()) {
        out.println(diagnosis.toJson().toPrettyString());
      } else {
        out.println(diagnosis.tree());
        out.println(diagnosis.conclusion());
      }
      return diagnosis.never() ? ExitCode.DENIED : ExitCode.PASSED;
    }
  }

  private static List<Kind> kinds(String spelling, Registry registry) {
    List<Kind> kinds = KindNames.meantBy(spelling, registry);
    if (kinds.isEmpty()) {
      List<String> known =
          KindNames.explained(registry).stream()
              .map(kind -> kind.name().toLowerCase(Locale.ROOT))
              .distinct()
              .toList();
      throw new CommandException(
          "cannot explain a \"%s\". %sThe kinds are %s."
              .formatted(
                  spelling, NearNames.didYouMean(spelling, known), String.join(", ", known)));
    }
    return kinds;
  }

  /** Several API groups have a kind PodGroup or Workload; the object's name usually settles it. */
  private static Field find(Cluster cluster, List<Kind> kinds, String namespace, String name) {
    Map<String, Field> found = new TreeMap<>();
    String problem =
        "there is no %s \"%s\" in namespace %s".formatted(kinds.get(0), name, namespace);
    for (Kind kind : kinds) {
      try {
        cluster
            .get(kind, namespace, name)
            .ifPresent(object -> found.put(kind.resource() + "/" + name, object));
      } catch (ApiException e) {
        problem = "cannot read %s \"%s\": %s".formatted(kind, name, e.getMessage());
      }
    }
    if (found.size() != 1) {
      throw new CommandException(
          found.isEmpty() ? problem : "say which one: " + String.join(" or ", found.keySet()));
    }
    return found.values().iterator().next();
  }
}
