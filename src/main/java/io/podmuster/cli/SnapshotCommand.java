package io.podmuster.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Selection;
import io.podmuster.json.Json;
import io.podmuster.json.Shape;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Integration;
import io.podmuster.model.Registry;
import io.podmuster.model.WorkloadKind;
import io.podmuster.repository.Snapshot;
import io.podmuster.text.Printable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "snapshot",
    description = "Write the cluster's objects that rules consult, as input for check and plan.",
    sortOptions = false)
final class SnapshotCommand implements Callable<Integer> {
  private static final Shape STABLE =
      Shape.WHOLE
          .with(
              "metadata",
              Shape.only("name", "namespace", "labels", "annotations", "deletionTimestamp"))
          .with("webhooks", Shape.allBut("clientConfig"));

  @Mixin private ClusterOptions target = new ClusterOptions();
  @Mixin private ConfigOption config = new ConfigOption();
  @Spec private CommandSpec command = CommandSpec.create();

  private final Map<Kind, String> complete = new LinkedHashMap<>();
  private final List<Kind> notServed = new ArrayList<>();
  private final List<String> items = new ArrayList<>();

  @Override
  public Integer call() {
    PrintWriter err = command.commandLine().getErr();
    Registry registry = config.loadForJudging(err).registry();
    String namespace = target.namespace().orElse("");
    try (Cluster cluster = target.connect()) {
      Inputs.requireAnswer(cluster);
      for (Kind kind : consulted(registry)) {
        try {
          read(Selection.of(kind).in(kind.namespaced() ? namespace : ""), cluster);
        } catch (ApiException e) {
          err.println(
              "podmuster: %s are left out, and will count as unknown: %s"
                  .formatted(kind.resource(), Printable.of(String.valueOf(e.getMessage()))));
        }
      }
      registry.all(Integration.ConsultedObject.class).forEach(one -> readName(one, cluster, err));
      // A kind that has lost an object is not held in full.
      complete.keySet().removeIf(kind -> cluster.skipped().containsValue(kind.resource()));
    }
    // One object to a line, so that a change of the cluster is a small change of the file.
    items.add(0, Snapshot.header(complete, notServed, namespace).toString());
    command
        .commandLine()
        .getOut()
        .append("{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [\n")
        .append(String.join(",\n", items))
        .append("\n]}\n");
    return ExitCode.PASSED;
  }

  private static List<Kind> consulted(Registry registry) {
    return Stream.concat(
            registry.cached().stream().filter(kind -> !runsPods(kind, registry)),
            registry.all(Integration.Surveyed.class).stream().map(each -> each.overview().kind()))
        .distinct()
        .toList();
  }

  private static boolean runsPods(Kind kind, Registry registry) {
    return kind.equals(Kinds.REPLICA_SET)
        || registry
            .findDefinition(kind)
            .filter(definition -> definition.purpose() == WorkloadKind.Purpose.RUNS_PODS)
            .isPresent();
  }

  private void read(Selection selection, Cluster cluster) {
    String version = cluster.version(selection.kind()).orElse(null);
    if (version == null) {
      notServed.add(selection.kind());
      return;
    }
    List<String> read = new ArrayList<>();
    cluster.forEachTrimmed(
        selection,
        object -> {
          // What belongs to one pod comes and goes with it.
          if (!Meta.controller(object).get("kind").is(Kinds.POD.name())) {
            STABLE.prune(object.node());
            read.add(object.node().toString());
          }
        });
    items.addAll(read);
    complete.put(selection.kind(), version);
  }

  /** Only whether it exists counts. */
  private void readName(Integration.ConsultedObject one, Cluster cluster, PrintWriter err) {
    try {
      if (cluster.get(one.kind(), one.namespace(), one.name()).isPresent()) {
        ObjectNode object =
            Json.object().put("apiVersion", one.kind().apiVersion()).put("kind", one.kind().name());
        object.putObject("metadata").put("name", one.name()).put("namespace", one.namespace());
        items.add(object.toString());
      }
    } catch (ApiException e) {
      err.println(
          "podmuster: %s %s is left out: %s"
              .formatted(
                  one.kind().name(), one.name(), Printable.of(String.valueOf(e.getMessage()))));
    }
  }
}
