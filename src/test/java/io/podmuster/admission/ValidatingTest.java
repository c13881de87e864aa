package io.podmuster.admission;

import static io.podmuster.testing.Known.REGISTRY;
import static io.podmuster.testing.Workloads.job;
import static io.podmuster.testing.Workloads.lws;
import static io.podmuster.testing.Workloads.object;
import static io.podmuster.testing.Workloads.pod;
import static io.podmuster.testing.Workloads.rayCluster;
import static io.podmuster.testing.Workloads.replicatedJob;
import static io.podmuster.testing.Workloads.runtime;
import static io.podmuster.testing.Workloads.template;
import static io.podmuster.testing.Workloads.trainJob;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Webhooks;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValidatingTest {
  private static final String CONTROLLER = "system:serviceaccount:kube-system:cronjob-controller";
  private static final String OWNED =
      "ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: a, uid: u, controller: true}]";
  private static final String PLAIN = template("", "");
  private static final String BAD = template("labels: {podmuster.io/gang: all}", "");
  private static final String NEEDS_EIGHT =
      template(
          "labels: {podmuster.io/gang: workload}, annotations: {podmuster.io/min-count: '8'}", "");
  private static final String GOOD_RUNTIME = runtime("", replicatedJob("node", 1, "", PLAIN));
  private static final String BAD_RUNTIME = runtime("", replicatedJob("node", 1, "", BAD));
  private static final String DENIED = "deny gang.unknown-level";
  private static final String WARNED = "warn gang.unknown-level";
  private static final Executor NEVER =
      task -> {
        throw new AssertionError("no worker is needed");
      };

  private final Validating blind = validating("", "", NEVER);

  @Test
  void aChildIsSparedOnlyWhenAControllerWritesIt() {
    String child = job(OWNED, "", BAD);

    assertThat(rules(blind.review(write(CONTROLLER, "", child)))).isEmpty();
    assertThat(rules(blind.review(write("alice", "", child)))).containsExactly(DENIED);
    assertThat(rules(blind.review(write(CONTROLLER, "", job("", "", BAD)))))
        .containsExactly(DENIED);
    assertThat(
            rules(
                blind.review(
                    write(CONTROLLER, "", child.replace("kind: CronJob", "kind: Workflow")))))
        .containsExactly(DENIED);
  }

  private static final String KUBERAY = "system:serviceaccount:default:kuberay-operator";
  private static final String GPU_POD =
      "{spec: {containers: [{name: main, image: i, resources: {limits: {nvidia.com/gpu: 2}}}]}}";

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a pod like its owner's template     | child | work                  | work                     | true
          fewer GPUs than the template        | child | gpu: 2                | gpu: 1                   | true
          more GPUs than the template         | child | gpu: 2                | gpu: 3                   | false
          another accelerator                 | child | nvidia.com            | amd.com                  | false
          a claim that the template lacks     | child | spec: {               | 'spec: {resourceClaims: [{name: a, resourceClaimName: b}], ' | false
          a forged UID                        | child | uid: u                | uid: v                   | false
          an owner that does not exist        | owner | name: work            | name: other              | false
          a suspended owner                   | owner | headGroupSpec         | 'suspend: true, headGroupSpec' | false
          an owner that is none of KubeRay's  | child | 'ray.io/v1, kind: RayCluster' | 'batch/v1, kind: Job' | false
          """)
  void kubeRaysDefaultAccountIsTrustedAsFarAsTheOwnerBearsItOut(
      String story, String edited, String from, String to, boolean spared) {
    String owner = job("uid: u", "", GPU_POD) + rayCluster("uid: u", GPU_POD);
    String child = rayWorker();
    List<String> findings =
        edited.equals("child")
            ? underQueuePolicy("{}", owner, KUBERAY, child.replace(from, to))
            : underQueuePolicy("{}", owner.replace(from, to), KUBERAY, child);

    assertThat(findings.contains("deny queue.required")).isNotEqualTo(spared);
  }

  @ParameterizedTest(name = "{0} under {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kubeflow:mpi-operator                        | {}                                                          | true
          kubeflow:kubeflow-trainer-controller-manager | {}                                                          | true
          kubeflow:jobset-controller-manager           | {}                                                          | true
          volcano-system:volcano-controllers           | {}                                                          | true
          kubeflow:default                             | {}                                                          | false
          default:default                              | {}                                                          | false
          ml:kuberay                                   | {extraTrustedControllers: ["system:serviceaccount:ml:*"]}   | true
          lws-system:lws-controller-manager            | {extraTrustedControllers: ["system:serviceaccount:ml:*"]}   | true
          default:kuberay-operator                     | {extraTrustedControllers: ["system:serviceaccount:ml:*"]}   | true
          default:kuberay-operator                     | {trustedControllers: ["system:serviceaccount:ml:*"]}        | false
          """)
  void theTrustedAccountsCanBeAddedToOrReplaced(String account, String policy, boolean spared) {
    assertThat(
            underQueuePolicy(
                policy,
                rayCluster("uid: u", GPU_POD),
                "system:serviceaccount:" + account,
                rayWorker()))
        .isEqualTo(spared ? List.of() : List.of("deny queue.required"));
  }

  @ParameterizedTest(name = "suspended: {0}")
  @CsvSource({"true", "false"})
  void aRayServiceThatWaitsForKueueBearsOutNoChild(boolean suspended) {
    String service =
        object(
            "ray.io/v1",
            "RayService",
            "uid: u",
            "rayClusterConfig: {suspend: %s, headGroupSpec: {template: %s}}"
                .formatted(suspended, GPU_POD));

    assertThat(
            underQueuePolicy(
                "{}", service, KUBERAY, rayWorker().replace("RayCluster", "RayService")))
        .isEqualTo(suspended ? List.of("deny queue.required") : List.of());
  }

  @Test
  void kubeRaysDefaultAccountNeedsNoCachedOwnerOnceItIsListed() {
    assertThat(
            underQueuePolicy(
                "{extraTrustedControllers: ['" + KUBERAY + "']}", "", KUBERAY, rayWorker()))
        .isEmpty();
  }

  private static String rayWorker() {
    return object(
        "v1",
        "Pod",
        "ownerReferences: [{apiVersion: ray.io/v1, kind: RayCluster, name: work, uid: u, controller: true}]",
        "containers: [{name: main, image: i, resources: {limits: {nvidia.com/gpu: 2}}}]");
  }

  private static List<String> underQueuePolicy(
      String policy, String cached, String user, String child) {
    Settings settings = SettingsLoader.parse("{queue: {required: true}, policy: " + policy + "}");
    return rules(
        new Webhooks(settings, Fixtures.view(cached)).validating().review(write(user, "", child)));
  }

  @Test
  void aChildIsJudgedWhenItIsResized() {
    String eight = job(OWNED, "parallelism: 8", NEEDS_EIGHT);

    assertThat(rules(blind.review(write(CONTROLLER, eight, job(OWNED, "parallelism: 8", BAD)))))
        .isEmpty();
    assertThat(
            rules(
                blind.review(write(CONTROLLER, eight, job(OWNED, "parallelism: 4", NEEDS_EIGHT)))))
        .containsExactly("deny gang.bad-min-count");
  }

  @Test
  void liftingAGatePassesWhateverComesWithIt() {
    String gated = pod("", "schedulingGates: [{name: a.io/b}]");

    assertThat(
            rules(blind.review(write("alice", gated, pod("labels: {podmuster.io/gang: all}", "")))))
        .isEmpty();
  }

  @Test
  void aFinalizerCanAlwaysGoButShieldsNoOtherEdit() {
    String deleted = "deletionTimestamp: '2026-01-01T00:00:00Z'";
    String held = deleted + ", finalizers: [a.io/b]";

    assertThat(
            rules(
                blind.review(
                    write("alice", lws("finalizers: [a.io/b]", "", BAD), lws("", "", BAD)))))
        .isEmpty();
    assertThat(rules(blind.review(write("alice", lws(held, "", PLAIN), lws(deleted, "", BAD)))))
        .isEmpty();
    assertThat(rules(blind.review(write("alice", lws(held, "", PLAIN), lws(held, "", BAD)))))
        .containsExactly(DENIED);
  }

  @Test
  void aScaleIsAnUpdateOfTheCachedParent() {
    Validating validating =
        validating(lws("resourceVersion: '7'", "replicas: 3", NEEDS_EIGHT), "", NEVER);

    assertThat(rules(validating.review(scale("replicas: 1"))))
        .containsExactly("deny gang.bad-min-count");
    assertThat(rules(validating.review(scale("replicas: 2")))).isEmpty();
    assertThat(rules(validating.review(scale("")))).isEmpty();
  }

  @Test
  void aStaleParentDeniesNoScale() {
    String stale = lws("resourceVersion: '6'", "replicas: 3", NEEDS_EIGHT);

    assertThat(
            rules(
                validating(stale, lws("", "replicas: 3", PLAIN), Runnable::run)
                    .review(scale("replicas: 1"))))
        .isEmpty();
    assertThat(rules(validating(stale, "", Runnable::run).review(scale("replicas: 1"))))
        .containsExactly("warn gang.bad-min-count");
    assertThat(rules(validating("", stale, Runnable::run).review(scale("replicas: 1"))))
        .containsExactly("deny gang.bad-min-count");
  }

  @Test
  void aTrainJobIsDeniedOnlyOnTheLiveRuntime() {
    assertThat(trainJobGets(GOOD_RUNTIME, BAD_RUNTIME, NEVER)).isEmpty();
    assertThat(trainJobGets(BAD_RUNTIME, BAD_RUNTIME, Runnable::run)).containsExactly(DENIED);
    assertThat(trainJobGets(BAD_RUNTIME, GOOD_RUNTIME, Runnable::run)).isEmpty();
    assertThat(
            trainJobGets(
                GOOD_RUNTIME.replace("name: work", "name: other"), BAD_RUNTIME, Runnable::run))
        .containsExactly(DENIED);
    assertThat(trainJobGets("", "", NEVER)).isEmpty();
  }

  @Test
  void aTrainJobIsOnlyWarnedWhenTheRuntimeCannotBeReadInTime() {
    Executor full =
        task -> {
          throw new RejectedExecutionException();
        };

    assertThat(trainJobGets(BAD_RUNTIME, "", Runnable::run)).containsExactly(WARNED);
    assertThat(trainJobGets(BAD_RUNTIME, BAD_RUNTIME, full)).containsExactly(WARNED);
    assertThat(trainJobGets(BAD_RUNTIME, BAD_RUNTIME, hung -> {})).containsExactly(WARNED);
  }

  private static List<String> trainJobGets(String cached, String live, Executor workers) {
    return rules(validating(cached, live, workers).review(write("alice", "", trainJob("", ""))));
  }

  private static Validating validating(String cached, String live, Executor workers) {
    return new Validating(
        REGISTRY,
        () -> Settings.DEFAULTS,
        Fixtures.view(cached),
        () -> Fixtures.view(live),
        workers);
  }

  private static Review write(String user, String before, String after) {
    JsonNode object = Fixtures.tree(after);
    return new Review(
        "uid",
        object.path("apiVersion").asText(),
        object.path("kind").asText(),
        "",
        "",
        "",
        before.isEmpty() ? "CREATE" : "UPDATE",
        Fixtures.NAMESPACE,
        "work",
        user,
        false,
        object,
        before.isEmpty() ? MissingNode.getInstance() : Fixtures.tree(before));
  }

  private static Review scale(String spec) {
    return new Review(
        "uid",
        "autoscaling/v1",
        "Scale",
        Lws.LEADER_WORKER_SET.group(),
        Lws.LEADER_WORKER_SET.plural(),
        "scale",
        "UPDATE",
        Fixtures.NAMESPACE,
        "work",
        "alice",
        false,
        Fixtures.tree("{spec: {" + spec + "}}"),
        Fixtures.tree("{metadata: {resourceVersion: '7'}, spec: {replicas: 3}}"));
  }

  private static List<String> rules(CompletionStage<Verdict> verdict) {
    return verdict.toCompletableFuture().join().judgement().findings().stream()
        .map(finding -> finding.severity() + " " + finding.rule())
        .toList();
  }
}
