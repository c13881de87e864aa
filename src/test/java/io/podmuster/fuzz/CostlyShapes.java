package io.podmuster.fuzz;

import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Workloads in which two things grow together, which widening one place does not bring about. */
public final class CostlyShapes {
  public static final String TPU_CONTAINERS =
      "[{name: m, image: a, resources: {limits: {google.com/tpu: 4}}}]";
  private static final String LONG = "n".repeat(58);
  private static final String GPU = "{name: m, image: a, resources: {limits: {nvidia.com/gpu: 1}}}";

  private CostlyShapes() {}

  public static Stream<WideReview> all() {
    return Stream.concat(sound(), faulty());
  }

  /** Workloads that can run, and fill a review. None may be refused. */
  public static Stream<WideReview> sound() {
    Stream<WideReview> jobSets =
        Stream.of("workload", "role", "replica")
            .flatMap(
                level ->
                    Stream.of(
                        WideReview.of(
                            "JobSet, 500 roles at level " + level, jobSet(500, level, "", i -> "")),
                        WideReview.of(
                            "JobSet, 500 roles in order at level " + level, inOrder(500, level)),
                        WideReview.of(
                            "JobSet, a chain of 400 roles at level " + level,
                            jobSet(
                                400,
                                level,
                                "",
                                i ->
                                    i == 0
                                        ? ""
                                        : "dependsOn: [{name: r%d, status: Complete}],"
                                            .formatted(i - 1)))));
    return Stream.concat(
        jobSets,
        Stream.of(
            WideReview.of(
                "LWS, 4,000 containers", lws("containers: " + list(4000, "{name: c#, image: a}"))),
            WideReview.of(
                "LWS, 1,500 containers with a resource each",
                lws(
                    "containers: "
                        + list(1500, "{name: c#, image: a, resources: {limits: {a.io/r#: 1}}}"))),
            WideReview.of(
                "LWS, 4,000 variables",
                lws(
                    "containers: [{name: m, image: a, env: "
                        + list(4000, "{name: V#, value: a}")
                        + "}]")),
            WideReview.of("LWS, 1,500 volumes", volumes(1500, "v#", "v#")),
            WideReview.of(
                "Pod of an LWS, 1,000 containers", lwsPod(2, list(1000, "{name: c#, image: a}"))),
            WideReview.of("Pod of an LWS, 4,096 TPU hosts", lwsPod(4096, TPU_CONTAINERS)),
            WideReview.of(
                "RayCluster, 500 worker groups",
                object(
                    "ray.io/v1",
                    "RayCluster",
                    "{headGroupSpec: {template: %s}, workerGroupSpecs: %s}"
                        .formatted(
                            template("workload"),
                            list(
                                500,
                                "{groupName: g#, replicas: 1, template: "
                                    + template("workload")
                                    + "}")))),
            WideReview.of(
                "DisaggregatedSet, 200 roles",
                object(
                    "disaggregatedset.x-k8s.io/v1",
                    "DisaggregatedSet",
                    "{roles: %s}"
                        .formatted(
                            list(
                                200,
                                "{name: r#, spec: {leaderWorkerTemplate: {workerTemplate: "
                                    + template("replica")
                                    + "}}}")))),
            WideReview.of(
                "Ensemble, 500 jobs and rules",
                ensemble(
                    "{jobs: %s, rules: %s}"
                        .formatted(
                            list(500, "{name: j#, command: c}"),
                            list(500, "{trigger: start, action: {name: submit, label: j#}}"))))));
  }

  public static Stream<WideReview> faulty() {
    return Stream.of(
        WideReview.of("Ensemble, 1,000 aliased rules that name no job", aliasedRules(1000)),
        WideReview.of("Ensemble, 16,000 aliased rules that name no job", aliasedRules(16_000)),
        WideReview.of("LWS, 400 long volume names", longVolumeNames()),
        WideReview.of("Ensemble, 40,000 numbers", ensemble("{a: " + list(40_000, "1") + "}")),
        WideReview.of(
            "Ensemble, 10,000 wrong tags", ensemble("{a: " + list(10_000, "!!int a") + "}")),
        WideReview.of("Ensemble, one long word", ensemble("{a: " + "a".repeat(125_000) + "}")),
        WideReview.of(
            "Ensemble, one long number",
            ensemble("{a: " + list(100, "1" + ":1".repeat(500) + "x") + "}")),
        WideReview.of(
            "Ensemble, 7,000 members that do not parse",
            object(
                "ensemble.flux-framework.org/v1alpha1",
                "Ensemble",
                "{members: " + list(7000, "{ensemble: '['}") + "}")),
        WideReview.of(
            "Ensemble, long code and aliased calls",
            ensemble(
                "{custom: %s, jobs: [], r: &r {trigger: start, action: {name: custom, label: f}}, rules: %s}"
                    .formatted("ff ".repeat(20_000), list(10_000, "*r")))),
        WideReview.of(
            "Ensemble, one long name in 10,000 aliases",
            ensemble(
                "{jobs: [], r: &r {trigger: metric, name: %1$s, when: %1$s, ? %1$s : 1}, rules: %2$s}"
                    .formatted("a.".repeat(12_000), list(10_000, "*r")))),
        WideReview.of(
            "JobSet, a cycle of 400 roles",
            jobSet(
                400,
                "role",
                "",
                i -> "dependsOn: [{name: r%d, status: Ready}],".formatted((i + 1) % 400))),
        WideReview.of(
            "JobSet, 40,000 empty roles",
            object(
                "jobset.x-k8s.io/v1alpha2",
                "JobSet",
                "{replicatedJobs: " + list(40_000, "{}") + "}")),
        WideReview.of("Pod of an LWS, 40,000 empty containers", lwsPod(2, list(40_000, "{}"))),
        WideReview.of(
            "Pod of an LWS, two billion TPU hosts", lwsPod(Integer.MAX_VALUE, TPU_CONTAINERS)),
        WideReview.of(
            "LWS, 4,000 quantities with huge exponents",
            lws(
                "containers: [{name: m, image: a, resources: {limits: {%s}}}]"
                    .formatted(
                        items(
                            2000,
                            i -> "a.io/r%d: '9e99', b.io/r%1$d: '1e-999999999'".formatted(i))))),
        WideReview.of(
            "LWS, a long container name in 4,000 findings",
            lws(
                "containers: [{name: %s, image: a, volumeMounts: %s}]"
                    .formatted("n".repeat(60_000), list(4000, "{name: v}")))),
        WideReview.of(
            "TrainJob, 2,000 variables for 2,000 jobs",
            object(
                    "trainer.kubeflow.org/v1alpha1",
                    "ClusterTrainingRuntime",
                    "{template: {spec: {replicatedJobs: %s}}}"
                        .formatted(
                            list(
                                2000,
                                "{name: r#, template: {metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}, spec: {template: {spec: {containers: [{name: node, image: a}]}}}}}")))
                + "\n---\n"
                + object(
                    "trainer.kubeflow.org/v1alpha1",
                    "TrainJob",
                    "{runtimeRef: {name: w}, trainer: {env: %s}}"
                        .formatted(list(2000, "{name: V#, value: a}")))));
  }

  public static String aliasedRules(int rules) {
    String name = "n".repeat(245);
    return ensemble(
        "{jobs: %s, r: &r {trigger: start, action: {name: submit, label: %sxyz}}, rules: %s}"
            .formatted(list(20, "{name: " + name + "-#, command: c}"), name, list(rules, "*r")));
  }

  static String longVolumeNames() {
    return volumes(400, LONG + "-#", LONG + "x#");
  }

  static String inOrder(int roles, String level) {
    return jobSet(roles, level, "startupPolicy: {startupPolicyOrder: InOrder},", i -> "");
  }

  static String jobSet(int roles, String level, String spec, IntFunction<String> order) {
    return object(
        "jobset.x-k8s.io/v1alpha2",
        "JobSet",
        "{%s replicatedJobs: [%s]}"
            .formatted(
                spec,
                items(
                    roles,
                    i ->
                        "{name: r%d, %s template: {spec: {template: %s}}}"
                            .formatted(i, order.apply(i), template(level)))));
  }

  private static String template(String level) {
    return "{metadata: {labels: {podmuster.io/gang: %s}}, spec: {schedulerName: volcano, containers: [%s]}}"
        .formatted(level, GPU);
  }

  private static String volumes(int count, String declared, String mounted) {
    return lws(
        "volumes: %s, containers: [{name: m, image: a, volumeMounts: %s}]"
            .formatted(
                list(count, "{name: " + declared + ", emptyDir: {}}"),
                list(count, "{name: " + mounted + ", mountPath: /#}")));
  }

  static String lws(String podSpec) {
    return object(
        "leaderworkerset.x-k8s.io/v1",
        "LeaderWorkerSet",
        "{leaderWorkerTemplate: {size: 2, workerTemplate: {spec: {%s}}}}".formatted(podSpec));
  }

  public static String lwsPod(int size, String containers) {
    return """
        apiVersion: v1
        kind: Pod
        metadata:
          name: w-0
          labels: {leaderworkerset.sigs.k8s.io/name: w, leaderworkerset.sigs.k8s.io/worker-index: "0"}
          annotations: {leaderworkerset.sigs.k8s.io/size: "%d"}
        spec: {subdomain: w, containers: %s}"""
        .formatted(size, containers);
  }

  private static String ensemble(String yaml) {
    return object(
        "ensemble.flux-framework.org/v1alpha1",
        "Ensemble",
        "{members: [{ensemble: '%s', minicluster: {spec: {size: 1, containers: [{image: a}]}}}]}"
            .formatted(yaml));
  }

  private static String object(String apiVersion, String kind, String spec) {
    return "{apiVersion: %s, kind: %s, metadata: {name: w}, spec: %s}"
        .formatted(apiVersion, kind, spec);
  }

  /** A list of so many items, each with its index in place of "#". */
  static String list(int count, String item) {
    return "[" + items(count, i -> item.replace("#", Integer.toString(i))) + "]";
  }

  private static String items(int count, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(", "));
  }
}
