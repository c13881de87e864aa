package io.podmuster.e2e.admission;

import static io.podmuster.testing.Known.REGISTRY;
import static io.podmuster.testing.Workloads.deployment;
import static io.podmuster.testing.Workloads.object;
import static io.podmuster.testing.Workloads.pod;
import static io.podmuster.testing.Workloads.rayCluster;
import static io.podmuster.testing.Workloads.template;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Command;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Requests as the operators make them, under their accounts. No operator runs here. */
class OperatorsIT {
  @RegisterExtension
  static final E2e e2e =
      E2e.withSettings(
          "{queue: {required: true}, gangFlags: {kuberay: volcano}, rules: {ray.name-clash: warn}}");

  private static final String GPU =
      "containers: [{name: main, image: i, resources: {limits: {nvidia.com/gpu: 1}}}]";

  private static Api as(String account) {
    return e2e.api().as("system:serviceaccount:" + account, "system:masters");
  }

  @Test
  void aPodOfAVolcanoJobIsHeldForThatJobsGroup() {
    Answer answer =
        as("volcano-system:volcano-controllers")
            .dryRun(
                pod(
                    "labels: {podmuster.io/gang: workload}, annotations: {scheduling.k8s.io/group-name: work-1d}, "
                        + "ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: work, uid: 1d, controller: true}]",
                    "schedulerName: volcano"));

    assertThat(Field.of(answer.succeeded()).annotation(Keys.POD_GROUP_NAME).text())
        .isEqualTo("work-1d");
    assertThat(answer.warnings()).isEmpty();
  }

  @Test
  void kubeRaysDefaultAccountMakesThePodsOfAQueuedClusterAndNoOthers() {
    e2e.api().create(object("kueue.x-k8s.io/v1beta2", "LocalQueue", "", ""));
    String queued =
        rayCluster("labels: {kueue.x-k8s.io/queue-name: work}", "{spec: {" + GPU + "}}");
    Await.until("the queue", () -> e2e.api().dryRun(queued).ok());
    JsonNode cluster = e2e.api().create(queued);
    String owned =
        "ownerReferences: [{apiVersion: ray.io/v1, kind: RayCluster, name: work, uid: %s, controller: true}]";
    String worker = object("v1", "Pod", owned.formatted(cluster.at("/metadata/uid")), GPU);
    Api kuberay = as("default:kuberay-operator");

    Await.untilAsserted(() -> assertThat(kuberay.dryRun(worker).ok()).isTrue());
    assertThat(kuberay.dryRun(object("v1", "Pod", owned.formatted("1d"), GPU)).message())
        .contains("queue.required");
    assertThat(e2e.api().dryRun(worker).message()).contains("queue.required");
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource({"apps/v1, DaemonSet", "apps/v1, ReplicaSet", "v1, ReplicationController"})
  void everyKindThatMakesPodsNeedsAQueue(String apiVersion, String kind) {
    String forged =
        "ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: a, uid: 1d, controller: true}]";
    String selector = apiVersion.equals("v1") ? "" : "selector: {matchLabels: {app: a}}, ";
    String spec = selector + "template: {metadata: {labels: {app: a}}, spec: {" + GPU + "}}";
    String unqueued = object(apiVersion, kind, "", spec);

    assertThat(e2e.api().dryRun(unqueued).message()).contains("queue.required");
    assertThat(e2e.api().dryRun(object(apiVersion, kind, forged, spec)).message())
        .contains("queue.required");
    e2e.api().in("kube-system").dryRun(unqueued).succeeded();
    JsonNode stored = e2e.api().create(unqueued.replace("nvidia.com/gpu", "example.org/fuse"));
    try {
      assertThat(
              e2e.api()
                  .tryPatch(
                      REGISTRY.kindOf(apiVersion, kind).orElseThrow(),
                      "work",
                      "spec: {" + spec + "}")
                  .message())
          .contains("queue.required");
    } finally {
      e2e.api().delete(stored);
    }
  }

  @Test
  void aQueuedDeploymentGetsItsPodsAndKeepsItsLabel() {
    e2e.api().create(object("kueue.x-k8s.io/v1beta2", "LocalQueue", "", ""));
    String queued =
        deployment(
            "labels: {kueue.x-k8s.io/queue-name: work}",
            "selector: {matchLabels: {app: a}}",
            "{metadata: {labels: {app: a}}, spec: {" + GPU + "}}");
    Await.until("the queue", () -> e2e.api().dryRun(queued).ok());
    e2e.api().create(queued);

    e2e.awaitPods(1, pod -> true);
    assertThat(
            e2e.api()
                .tryPatch(
                    Kinds.DEPLOYMENT,
                    "work",
                    "metadata: {labels: {kueue.x-k8s.io/queue-name: null}}")
                .message())
        .contains("queue.required");
    assertThat(e2e.cli("audit", "-n", e2e.namespace()).out())
        .contains("Judged 1 object")
        .doesNotContain("[queue.required]");
  }

  @Test
  void aKaiLabelCountsOnlyOnTheWayToAQueueThatExists() {
    String label = "labels: {kai.scheduler/queue: work}";
    String onKai = object("v1", "Pod", label, GPU + ", schedulerName: kai-scheduler");
    assertThat(e2e.api().dryRun(onKai).message())
        .contains("KAI queue \"work\", which does not exist");

    JsonNode queue = e2e.api().create(object("scheduling.run.ai/v2", "Queue", "", ""));
    try {
      Await.until("the queue", () -> e2e.api().dryRun(onKai).ok());

      assertThat(e2e.api().dryRun(onKai.replace("kai-scheduler", "binpack")).message())
          .contains("names no queue");
      assertThat(
              e2e.api()
                  .dryRun(onKai.replace("kai-scheduler", "kai-scheduler, nodeName: node-1"))
                  .message())
          .contains("sets nodeName");
    } finally {
      e2e.api().delete(queue);
    }
  }

  @Test
  void theDeclaredFlagDecidesWhatTheLabelDoes() {
    Answer answer =
        e2e.api().dryRun(rayCluster("", template("labels: {podmuster.io/gang: role}", "")));

    answer.succeeded();
    assertThat(answer.warnings()).hasSize(2).allMatch(each -> each.contains("gang.level-ignored"));
  }

  @Test
  void whatKubeRayNeverRunsIsRefusedOrExplained() {
    String cluster = rayCluster("", template("", ""));

    assertThat(
            e2e.api()
                .dryRun(cluster.replace("replicas: 2", "minReplicas: 3, maxReplicas: 2"))
                .message())
        .contains("[ray.invalid-cluster] spec.workerGroupSpecs[0].minReplicas");

    e2e.api().create(cluster.replace("groupName: gpu", "groupName: headgroup"));
    Command why = e2e.cli("why", "raycluster/work", "-n", e2e.namespace());

    assertThat(why.out()).containsPattern("(?m)^Never: .*the head's own group");
    assertThat(why.exitCode()).isEqualTo(1);
  }
}
