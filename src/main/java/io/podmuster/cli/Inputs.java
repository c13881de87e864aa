package io.podmuster.cli;

import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.LiveView;
import io.podmuster.json.Field;
import io.podmuster.judge.Coverage;
import io.podmuster.judge.ObjectsView;
import io.podmuster.kube.DryRun;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.manifest.Document;
import io.podmuster.manifest.Manifests;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.report.JudgedObject;
import io.podmuster.report.RunOutcome;
import io.podmuster.rules.Judgement;
import io.podmuster.settings.Severity;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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
      arity = "1..*",
      paramLabel = "PATH",
      description = "A YAML or JSON file, a folder of them, or - for standard input.")
  private List<String> paths = new ArrayList<>();

  @Option(
      names = "--cluster",
      description = "Also read live objects, and have the API server dry-run each pod template.")
  private boolean live;

  @Mixin private ClusterOptions target = new ClusterOptions();
  @Mixin private ConfigOption config = new ConfigOption();

  RunOutcome judge(Function<Registry, RunOutcome> newOutcome, Visitor visitor, PrintWriter err) {
    if (!live && (target.kubeconfig() != null || target.context() != null)) {
      throw new CommandException("--kubeconfig and --context need --cluster");
    }
    Context context = config.loadForJudging(err);
    RunOutcome outcome = newOutcome.apply(context.registry());
    if (live) {
      try (Cluster cluster = target.connect()) {
        requireAnswer(cluster);
        LiveView view = new LiveView(cluster);
        LiveDryRun dryRun = new LiveDryRun(cluster, view);
        Coverage coverage =
            check(target.namespaceOr(cluster), context.with(view), dryRun, outcome, visitor);
        SkipReasons.noteForCluster(coverage, outcome, view);
        dryRun
            .failures()
            .forEach(
                (namespace, why) ->
                    outcome.skipRules(
                        List.of(LiveDryRun.RULE), "in namespace " + namespace + " (" + why + ")"));
      }
    } else {
      Coverage coverage =
          check(target.namespace().orElse("default"), context, null, outcome, visitor);
      SkipReasons.noteForFiles(coverage, outcome);
    }
    return outcome;
  }

  /** Without this, a cluster that is down would make every lookup unknown, and the check pass. */
  private static void requireAnswer(Cluster cluster) {
    // The core kinds are taken as served, without a call.
    cluster.version(Kinds.RUNTIME_CLASS);
  }

  private Coverage check(
      String namespace,
      Context context,
      @Nullable DryRun dryRun,
      RunOutcome outcome,
      Visitor visitor) {
    Registry registry = context.registry();
    Manifests manifests = new Manifests(registry, namespace);
    paths.forEach(new InputFiles(manifests)::read);
    manifests.problems().forEach(outcome::add);
    outcome.skip("not Kubernetes objects", manifests.unrelated());

    List<Field> objects = manifests.objects().stream().map(Document::root).toList();
    JudgedParents parents = new JudgedParents(registry);
    objects.forEach(parents::add);
    Context withFiles =
        context.with(new ObjectsView(registry, objects, namespace, context.cluster()));
    Coverage coverage = new Coverage(withFiles, dryRun);
    for (Document document : manifests.objects()) {
      Field object = document.root();
      Kind kind =
          registry
              .kindOf(object)
              .filter(each -> registry.isJudged(each, context.settings()))
              .orElse(null);
      if (kind == null) {
        outcome.skipKind(kindOf(object, registry));
      } else if (parents.standFor(object)) {
        outcome.skip(JudgedParents.CHILDREN, 1);
      } else {
        String home = object.get("metadata", "namespace").textOr(namespace);
        Judgement judgement =
            seenByCaller(DuplicateRefusals.drop(coverage.judge(kind, object, home)));
        outcome.add(JudgedObject.of(kind, object, home, judgement, document));
        visitor.visit(kind, object, home, judgement, withFiles);
      }
    }
    return coverage;
  }

  /** With the API version where that is what keeps an object from being judged. */
  private static String kindOf(Field object, Registry registry) {
    String name = object.get("kind").text();
    boolean judgedElsewhere =
        registry.judged().stream().anyMatch(kind -> kind.name().equalsIgnoreCase(name));
    return judgedElsewhere ? name + " of " + object.get("apiVersion").text() : name;
  }

  private static Judgement seenByCaller(Judgement judgement) {
    return new Judgement(
        judgement.findings().stream()
            .filter(finding -> finding.severity() != Severity.AUDIT)
            .toList(),
        judgement.exemptions());
  }
}
