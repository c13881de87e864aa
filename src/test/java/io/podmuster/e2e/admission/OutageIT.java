package io.podmuster.e2e.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The webhooks are installed to fail closed and no replica runs, so exactly the requests that are
 * sent to Podmuster fail.
 */
class OutageIT {
  @RegisterExtension static final E2e e2e = E2e.withoutPodmuster();

  private static final String STRICT =
      "{excludedNamespaces: [network], webhooks: {failurePolicy: {workloads: Fail, defaults: Fail, lws: Fail}}, settings: {queue: {required: %s}}}";
  private static final Kind BINDING =
      Kind.clusterScoped(
          "rbac.authorization.k8s.io", "ClusterRoleBinding", "clusterrolebindings", "v1");
  private static final String GANG = "labels: {podmuster.io/gang: workload}";
  private static final String QUEUED = "labels: {kueue.x-k8s.io/queue-name: a}";
  private static final String OWNED =
      "ownerReferences: [{apiVersion: batch/v1, kind: Job, name: a, uid: a, controller: true}]";
  private static final String CLAIM =
      "resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]";
  private static final String GPU =
      "initContainers: [{name: b, image: b, resources: {limits: {nvidia.com/gpu: 1}}}]";
  private static final String LWS =
      "{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: a, finalizers: [example.org/a]}, spec: {replicas: 1}}";

  @Test
  void onlyWhatUsesPodmusterIsSentToIt() {
    goDown(false);
    Map<String, String> expected =
        Map.ofEntries(
            entry(pod("", ""), "nothing"),
            entry(pod("labels: {app: a}, annotations: {a: b}", GPU), "nothing"),
            entry(job("", "", ""), "nothing"),
            entry(deployment("", ""), "nothing"),
            entry(cronJob(""), "nothing"),
            entry(
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, " + GANG + "}}", "nothing"),
            entry(pod(GANG, ""), "gang-pods"),
            entry(
                pod("labels: {podmuster.io/gang: workload, podmuster.io/offload: hpc}", ""),
                "offload-pods"),
            entry(pod("labels: {leaderworkerset.sigs.k8s.io/name: a}", ""), "lws-pods"),
            entry(pod(QUEUED, ""), "built-in"),
            entry(pod("annotations: {scheduling.k8s.io/group-name: a}", ""), "built-in"),
            entry(pod("", CLAIM), "built-in"),
            entry(pod("", "schedulerName: volcano"), "built-in"),
            entry(job(QUEUED, "", ""), "built-in"),
            entry(job("", GANG, ""), "built-in"),
            entry(deployment("", CLAIM), "built-in"),
            entry(cronJob(GANG), "built-in"),
            entry(LWS, "workloads"),
            entry(
                "{apiVersion: flux-framework.org/v1alpha2, kind: MiniCluster, metadata: {name: a}}",
                "defaults"));

    expected.forEach(
        (object, entry) ->
            assertThat(entryCalled(e2e.api().dryRun(object))).as(object).isEqualTo(entry));
  }

  @Test
  void anAcceleratorIsEnoughWhereAQueueIsRequired() {
    goDown(true);

    Await.untilAsserted(
        () -> assertThat(entryCalled(e2e.api().dryRun(job("", "", GPU)))).isEqualTo("built-in"));
    assertThat(entryCalled(e2e.api().dryRun(job("", "", "")))).isEqualTo("nothing");
  }

  @Test
  void anOwnerReferenceExemptsAPodOnlyWhenAControllerCreatesIt() {
    goDown(false);
    Api controller =
        e2e.api().as("system:serviceaccount:kube-system:job-controller", "system:masters");

    assertThat(entryCalled(e2e.api().dryRun(pod(OWNED, CLAIM)))).isEqualTo("built-in");
    assertThat(entryCalled(controller.dryRun(pod(OWNED, CLAIM)))).isEqualTo("nothing");
  }

  @Test
  void whatPodmusterNeedsInOrderToStartNeverNeedsPodmuster() {
    goDown(false);

    for (String namespace : List.of("kube-system", Installation.NAMESPACE, "network")) {
      Api api = e2e.api().in(namespace).createNamespace();
      for (String object : List.of(pod(GANG, ""), deployment(GANG, CLAIM), LWS)) {
        assertThat(api.dryRun(object).message()).as(namespace).doesNotContain("webhook");
      }
    }
  }

  @Test
  void finalizersAndGatesCanBeRemovedButAResizeIsJudged() {
    e2e.api().create(LWS);
    e2e.api()
        .create(
            pod(
                GANG + ", finalizers: [example.org/a]",
                "schedulingGates: [{name: podmuster.io/pod-group}]"));
    goDown(false);

    assertThat(
            entryCalled(
                e2e.api().tryPatch(Lws.LEADER_WORKER_SET, "a/scale", "spec: {replicas: 0}")))
        .isEqualTo("workloads");
    assertThat(entryCalled(e2e.api().tryPatch(Kinds.POD, "a", "metadata: {labels: null}")))
        .isEqualTo("built-in");
    assertThat(entryCalled(e2e.api().tryLiftGate("a", Keys.POD_GROUP_GATE))).isEqualTo("nothing");
    for (Kind kind : List.of(Lws.LEADER_WORKER_SET, Kinds.POD)) {
      assertThat(entryCalled(e2e.api().tryPatch(kind, "a", "metadata: {finalizers: null}")))
          .isEqualTo("nothing");
    }
  }

  @Test
  void theOffSwitchWorksWhilePodmusterIsDownAndSurvivesASync() {
    goDown(false);
    try {
      e2e.kubectl(
              "create",
              "clusterrolebinding",
              "podmuster-off",
              "--clusterrole=podmuster-off",
              "--serviceaccount=podmuster-system:podmuster-off")
          .succeeded();
      Await.until("the switch", () -> e2e.api().dryRun(pod(GANG, "")).ok());
      e2e.podmuster().install(STRICT.formatted(false));

      for (String object :
          List.of(
              pod(GANG, ""),
              pod("labels: {leaderworkerset.sigs.k8s.io/name: a}", ""),
              job(QUEUED, "", ""),
              LWS)) {
        assertThat(entryCalled(e2e.api().dryRun(object))).as(object).isEqualTo("nothing");
      }
      assertThat(entryCalled(e2e.api().dryRun(pod("labels: {podmuster.io/offload: hpc}", ""))))
          .isEqualTo("offload-pods");
    } finally {
      e2e.api().delete(BINDING, "podmuster-off");
    }
    awaitGangPodsRefused();
  }

  @Test
  void aTenantCannotThrowTheSwitchForItsOwnNamespace() {
    goDown(false);
    e2e.kubectl(
            "create",
            "rolebinding",
            "podmuster-off",
            "--clusterrole=podmuster-off",
            "--serviceaccount=podmuster-system:podmuster-off")
        .succeeded();

    Await.stays(
        Duration.ofMillis(300),
        () -> assertThat(entryCalled(e2e.api().dryRun(pod(GANG, "")))).isEqualTo("gang-pods"));
  }

  @Test
  void rightsThatEveryAccountHasDoNotThrowTheSwitch() {
    goDown(false);
    try {
      e2e.kubectl(
              "create",
              "clusterrolebinding",
              "permissive",
              "--clusterrole=cluster-admin",
              "--group=system:serviceaccounts")
          .succeeded();
      Await.until("the binding", OutageIT::anyAccountMayListSecrets);

      Await.stays(
          Duration.ofMillis(300),
          () -> assertThat(entryCalled(e2e.api().dryRun(pod(GANG, "")))).isEqualTo("gang-pods"));
    } finally {
      e2e.api().delete(BINDING, "permissive");
      Await.until("the binding to go", () -> !anyAccountMayListSecrets());
    }
  }

  private static boolean anyAccountMayListSecrets() {
    Api account = e2e.api().as("system:serviceaccount:default:any", "system:serviceaccounts");
    return account.request("GET", account.path(Kinds.SECRET, "")).ok();
  }

  @Test
  void theApiServerRestartsAndAnOrdinaryDeploymentRuns() {
    goDown(false);
    e2e.testbed().controlPlane().restartApiServer();
    e2e.kubelet().automate();

    e2e.api().create(deployment("", ""));

    JsonNode running =
        e2e.await(
            Kinds.DEPLOYMENT, "a", deployment -> deployment.path("status").has("readyReplicas"));
    assertThat(running.at("/status/readyReplicas").asInt()).isEqualTo(1);
    awaitGangPodsRefused();
  }

  private static void goDown(boolean queueRequired) {
    e2e.podmuster().install(STRICT.formatted(queueRequired));
    awaitGangPodsRefused();
    Await.until(
        "the validating webhook",
        () -> e2e.api().dryRun(job(QUEUED, "", "")).message().contains("failed calling webhook"));
  }

  private static void awaitGangPodsRefused() {
    Await.until(
        "the mutating webhook",
        () -> e2e.api().dryRun(pod(GANG, "")).message().contains("\"gang-pods.podmuster.io"));
  }

  private static String entryCalled(Answer answer) {
    return answer.ok()
        ? "nothing"
        : answer
            .message()
            .replaceFirst("(?s).*failed calling webhook \"([a-z-]+).podmuster.io\".*", "$1");
  }

  private static String pod(String metadata, String spec) {
    return "{apiVersion: v1, kind: Pod, metadata: {name: a, %s}, spec: {containers: [{name: a, image: a}], %s}}"
        .formatted(metadata, spec);
  }

  private static String job(String metadata, String podMetadata, String podSpec) {
    return "{apiVersion: batch/v1, kind: Job, metadata: {name: a, %s}, spec: %s}"
        .formatted(metadata, jobSpec(podMetadata, podSpec));
  }

  private static String cronJob(String podMetadata) {
    return "{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: '@daily', jobTemplate: {spec: %s}}}"
        .formatted(jobSpec(podMetadata, ""));
  }

  private static String jobSpec(String podMetadata, String podSpec) {
    return "{template: {metadata: {%s}, spec: {restartPolicy: Never, containers: [{name: a, image: a}], %s}}}"
        .formatted(podMetadata, podSpec);
  }

  private static String deployment(String metadata, String podSpec) {
    return "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, %s}, spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}], %s}}}}"
        .formatted(metadata, podSpec);
  }
}
