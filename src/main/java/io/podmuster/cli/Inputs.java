package io.podmuster.cli;

import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.LiveView;
import io.podmuster.json.Field;
import io.podmuster.judge.Coverage;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.manifest.SourceText;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.report.RunOutcome;
import io.podmuster.repository.InputFile;
import io.podmuster.repository.InputIndex;
import io.podmuster.repository.InputReader;
import io.podmuster.repository.Snapshot;
import io.podmuster.rules.Judgement;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * The files that {@code check} and {@code plan} take, with the options that say what else may be
 * consulted.
 */
final class Inputs {
  /** Is shown each object once it has been judged, while the cluster can still be asked. */
  @FunctionalInterface
  interface Visitor {
    void visit(Kind kind, Field object, String namespace, Judgement judgement, Context context);
  }

  @Parameters(
      paramLabel = "PATH",
      description = "A YAML or JSON file, a folder of them, or - for standard input.")
  private List<String> paths = new ArrayList<>();

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "PATH",
      description = "The same, as kubectl takes it.")
  private List<String> filenames = new ArrayList<>();

  @SuppressWarnings("UnusedVariable") // Folders are always walked.
  @Option(
      names = {"-R", "--recursive"},
      hidden = true)
  private boolean recursive;

  @Option(
      names = "--exclude",
      paramLabel = "GLOB",
      description = "Leave out these paths, as a line of .podmusterignore or .gitignore would.")
  private List<String> excluded = new ArrayList<>();

  @Option(
      names = "--render",
      description =
          "Judge what charts and overlays render to, with helm and kubectl from the PATH.")
  private boolean renders;

  @Option(
      names = "--complete",
      description = "The inputs are the whole cluster, so what they lack is missing.")
  private boolean complete;

  @Option(
      names = "--stdin-name",
      paramLabel = "PATH",
      description = "The file to name in findings on standard input.")
  private String stdinName = SourceText.STANDARD_INPUT;

  @Option(
      names = "--cluster",
      description = "Also read live objects, and have the API server dry-run each pod template.")
  private boolean live;

  @Mixin private ClusterOptions target = new ClusterOptions();
  @Mixin private ConfigOption config = new ConfigOption();

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command = CommandSpec.create();

  RunOutcome judge(Function<Registry, RunOutcome> newOutcome, Visitor visitor, PrintWriter err) {
    checkUsage();
    Context context = config.loadForJudging(err);
    RunOutcome outcome = newOutcome.apply(context.registry());
    outcome.expectObjects();
    if (live) {
      try (Cluster cluster = target.connect()) {
        requireAnswer(cluster);
        LiveView view = new LiveView(cluster);
        LiveDryRun dryRun = new LiveDryRun(cluster, view);
        Coverage coverage = new Coverage(context, dryRun);
        check(target.namespaceOr(cluster), context.with(view), coverage, outcome, visitor);
        SkipReasons.noteForCluster(coverage, outcome, view);
        dryRun
            .failures()
            .forEach(
                (namespace, why) ->
                    outcome.skipRules(
                        List.of(LiveDryRun.RULE), "in namespace " + namespace + " (" + why + ")"));
      }
    } else {
      Coverage coverage = new Coverage(context, null);
      SkipReasons.noteForFiles(
          coverage,
          outcome,
          check(target.namespace().orElse("default"), context, coverage, outcome, visitor));
    }
    return outcome;
  }

  private void checkUsage() {
    if (paths.isEmpty() && filenames.isEmpty()) {
      throw new ParameterException(command.commandLine(), "Missing required parameter: 'PATH'");
    }
    if (paths.contains("") || filenames.contains("")) {
      throw new CommandException("a path is empty");
    }
    if (!live && (target.kubeconfig() != null || target.context() != null)) {
      throw new CommandException("--kubeconfig and --context need --cluster");
    }
  }

  /** Without this, a cluster that is down would make every lookup unknown, and the check pass. */
  static void requireAnswer(Cluster cluster) {
    // The core kinds are taken as served, without a call.
    cluster.version(Kinds.RUNTIME_CLASS);
  }

  /** Returns the kinds that the input holds. */
  private Set<Kind> check(
      String namespace, Context context, Coverage coverage, RunOutcome outcome, Visitor visitor) {
    Registry registry = context.registry();
    InputReader reader =
        new InputReader(
            new InputReader.Options(namespace, excluded, renders, stdinName), registry, outcome);
    List<InputFile> files = new ArrayList<>();
    List<ClusterView> clusters = new ArrayList<>(live ? List.of(context.cluster()) : List.of());
    Set<Kind> held = new HashSet<>();
    for (InputFile file : reader.read(Lists.concat(paths, filenames))) {
      file.objects().forEach(document -> registry.kindOf(document.root()).ifPresent(held::add));
      held.addAll(file.unnamed());
      Optional<Snapshot> snapshot = Snapshot.in(file, registry);
      snapshot.ifPresentOrElse(clusters::add, () -> files.add(file));
      snapshot.ifPresent(unused -> outcome.consultKind("Snapshot"));
    }
    if (clusters.size() > 1) {
      throw new CommandException(
          "the input can describe only one cluster; give one snapshot or --cluster, and --exclude the other snapshots");
    }
    InputIndex index =
        new InputIndex(
            files, registry, clusters.isEmpty() ? context.cluster() : clusters.get(0), complete);
    new FileJudge(context, coverage, namespace, outcome, visitor)
        .judge(files, index, reader.overlays());
    return held;
  }
}
