package io.podmuster.kinds.kserve;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.MergedTree;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Ordinals;
import io.podmuster.model.Count;
import io.podmuster.model.Integration;
import io.podmuster.model.PodMarks;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.Submission;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Report;
import io.podmuster.rules.RuleCase;
import io.podmuster.rules.Subject;
import io.podmuster.rules.program.Program;
import java.util.List;

/**
 * LLMInferenceService. KServe lays its templates over presets that a cluster may change, so they
 * are only fragments. The Deployments and LeaderWorkerSets that it makes are judged in full.
 */
public final class KServe {
  public static final Kind LLM_SERVICE =
      Kind.namespaced(
          "serving.kserve.io",
          "LLMInferenceService",
          "llminferenceservices",
          "v1alpha2",
          "v1alpha1");

  private static final String DECODE = "decode";
  private static final String PREFILL = "prefill";

  public static final Integration INTEGRATION =
      Integration.of(
          new WorkloadKind(LLM_SERVICE, KServe::adapt)
              .with(Trait.ONCE_UNKNOWN, Trait.CHILDREN_OWN_GROUPS)
              .withShortNames("llmisvc")
              .withChildren(Kinds.DEPLOYMENT, Lws.LEADER_WORKER_SET),
          new PodMarks(LLM_SERVICE, KServe::serviceOf, KServe::podSetsOf),
          new RuleCase("program.too-few-gpus", KServe::checkGpus));

  private KServe() {}

  private static String serviceOf(Field pod) {
    return pod.label("app.kubernetes.io/part-of").is("llminferenceservice")
        ? pod.label("app.kubernetes.io/name").text()
        : "";
  }

  private static List<String> podSetsOf(Field pod) {
    String component = pod.label("app.kubernetes.io/component").text();
    String stage = component.endsWith(PREFILL) ? PREFILL : DECODE;
    boolean worker = Ordinals.parse(pod.label(LwsKeys.WORKER_INDEX).text()).orElse(0) > 0;
    return component.contains("-workload") ? List.of(worker ? workersOf(stage) : stage) : List.of();
  }

  private static String workersOf(String stage) {
    return stage + "-" + Roles.WORKER;
  }

  private static List<Workload> adapt(Submission submission) {
    Field spec = submission.object().get("spec");
    boolean stopped =
        submission.object().annotation("serving.kserve.io/stop").text().equalsIgnoreCase("true");
    List<PodSet> sets =
        stopped
            ? List.of()
            : MergedTree.build(
                tree ->
                    Lists.concat(
                        podSets(DECODE, spec, tree),
                        spec.get(PREFILL).isPresent()
                            ? podSets(PREFILL, spec.get(PREFILL), tree)
                            : List.of()));
    // Kueue sees only the children.
    return List.of(submission.workload(sets).withQueue(Field.ABSENT));
  }

  private static List<PodSet> podSets(String name, Field stage, MergedTree tree) {
    Count replicas = Count.of(stage.get("replicas").or(stage.get("scaling", "minReplicas")), 1);
    PodSet first =
        podSet(name, stage, "template", new Count(1, replicas.at()), tree).withReplicas(replicas);
    Count size = sizeOf(stage.get("parallelism"));
    return stage.get("worker").isAbsent() || size.value() < 2
        ? List.of(first)
        : List.of(
            first,
            podSet(workersOf(name), stage, "worker", new Count(size.value() - 1, size.at()), tree)
                .withReplicas(replicas));
  }

  private static PodSet podSet(
      String role, Field stage, String member, Count count, MergedTree tree) {
    Field podSpec = stage.get(member);
    Field template = tree.branch(Field.at(Json.object(), podSpec.path()));
    tree.copy(template, "spec", podSpec);
    return PodSet.of(role, stage, template, count).withUse(PodSet.Use.FRAGMENT);
  }

  /** The pods of one replica, as ParallelismSpec.GetSize has it. The tensor size plays no part. */
  private static Count sizeOf(Field parallelism) {
    return isDataParallel(parallelism)
        ? new Count(
            factor(parallelism, "data") / factor(parallelism, "dataLocal"),
            parallelism.get("data").path())
        : Count.of(parallelism.get("pipeline"), 1);
  }

  private static boolean isDataParallel(Field parallelism) {
    return parallelism.get("data").numberOr(0) > 0 || parallelism.get("dataLocal").numberOr(0) > 0;
  }

  private static long factor(Field parallelism, String member) {
    return Math.max(1, Count.of(parallelism.get(member), 1).value());
  }

  /**
   * The presets in config/llmisvcconfig start vLLM with all tensor ranks of a pod's data ranks in
   * that pod.
   */
  private static void checkGpus(Subject subject, Report report) {
    Workload service = subject.workload();
    // Another preset may have another command.
    if (!service.is(LLM_SERVICE) || !service.spec().get("baseRefs").items().isEmpty()) {
      return;
    }
    for (PodSet set : service.podSets()) {
      Field parallelism = set.source().get("parallelism");
      boolean multiNode = set.source().get("worker").isPresent();
      Field main = set.spec().get("containers").named("main").orElse(Field.ABSENT);
      Program program = new Program(subject, set, main);
      if ((multiNode && !isDataParallel(parallelism))
          || main.get("command").isPresent()
          || program.mentions("parallel-size", "-tp", "ray_", " ray", "=ray", "nnodes")) {
        continue;
      }
      long local = multiNode ? factor(parallelism, "dataLocal") : 1;
      long needed = factor(parallelism, "tensor") * local;
      long gpus = program.gpus().orElse(0);
      if (gpus > 0 && needed > gpus) {
        report.add(
            parallelism.get("tensor").or(parallelism.get("dataLocal")),
            "vLLM needs %d GPUs in each pod of %s (tensor size %d times local data size %d), and the pod gets %d, so it cannot start."
                .formatted(needed, set.role(), factor(parallelism, "tensor"), local, gpus),
            "Give the container %d GPUs, or lower the sizes. KServe adds no pods for tensor ranks."
                .formatted(needed));
      }
    }
  }
}
