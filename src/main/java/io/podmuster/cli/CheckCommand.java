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
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = "Judge manifests before they are applied.",
    sortOptions = false)
final class CheckCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A YAML or JSON file, a folder of them, or - for standard input.")
  private List<String> paths = new ArrayList<>();

  @Mixin private ReportOptions report = new ReportOptions();

  @Option(
      names = "--cluster",
      description = "Also read live objects, and have the API server dry-run each pod template.")
  private boolean live;

  @Mixin private ClusterOptions target = new ClusterOptions();
  @Mixin private ConfigOption config = new ConfigOption();
  @Spec private CommandSpec command = CommandSpec.create();

  @Override
  public Integer call() {
    if (!live && (target.kubeconfig() != null || target.context() != null)) {
      throw new CommandException("--kubeconfig and --context need --cluster");
    }
    Context context = config.loadForJudging(command.commandLine().getErr());
    RunOutcome outcome = report.newOutcome(context.registry());
    if (live) {
      try (Cluster cluster = target.connect()) {
        requireAnswer(cluster);
        LiveView view = new LiveView(cluster);
        LiveDryRun dryRun = new LiveDryRun(cluster, view);
        Coverage coverage = check(target.namespaceOr(cluster), context.with(view), dryRun, outcome);
        SkipReasons.noteForCluster(coverage, outcome, view);
        dryRun
            .failures()
            .forEach(
                (namespace, why) ->
                    outcome.skipRules(
                        List.of(LiveDryRun.RULE), "in namespace " + namespace + " (" + why + ")"));
      }
    } else {
      Coverage coverage = check(target.namespace().orElse("default"), context, null, outcome);
      SkipReasons.noteForFiles(coverage, outcome);
    }
    return report.finish(outcome, command.commandLine().getOut());
  }

  /** Without this, a cluster that is down would make every lookup unknown, and the check pass. */
  private static void requireAnswer(Cluster cluster) {
    // The core kinds are taken as served, without a call.
    cluster.version(Kinds.RUNTIME_CLASS);
  }

  private Coverage check(
      String namespace, Context context, @Nullable DryRun dryRun, RunOutcome outcome) {
    Registry registry = context.registry();
    Manifests manifests = new Manifests(registry, namespace);
    paths.forEach(new InputFiles(manifests)::read);
    manifests.problems().forEach(outcome::add);
    outcome.skip("not Kubernetes objects", manifests.unrelated());

    List<Field> objects = manifests.objects().stream().map(Document::root).toList();
    JudgedParents parents = new JudgedParents(registry);
    objects.forEach(parents::add);
    Coverage coverage =
        new Coverage(
            context.with(new ObjectsView(registry, objects, namespace, context.cluster())), dryRun);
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
        Judgement judgement = DuplicateRefusals.drop(coverage.judge(kind, object, home));
        outcome.add(JudgedObject.of(kind, object, home, seenByCaller(judgement), document));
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
