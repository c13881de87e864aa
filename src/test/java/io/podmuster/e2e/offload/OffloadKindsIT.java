package io.podmuster.e2e.offload;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Pods;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Each kind makes one call, head first. The Job controller is real; the test plays the other
 * operators.
 */
class OffloadKindsIT extends OffloadCase {
  private static final String CONTAINERS =
      "restartPolicy: Never, containers: [{name: node, image: app:1}]";

  @TestFactory
  Stream<DynamicTest> kinds() {
    return together(
        Map.of(
            "a PyTorchJob sends its master first", OffloadKindsIT::pyTorchJob,
            "an MPIJob sends its launcher first", OffloadKindsIT::mpiJob,
            "a TrainJob sends its launcher first and leaves its initializer behind",
                OffloadKindsIT::trainJob,
            "a RayCluster sends its head first", OffloadKindsIT::rayCluster,
            "an Indexed Job is sent by index, completes, and keeps its logs until it is deleted",
                OffloadKindsIT::job,
            "a Kueue pod group waits for Kueue's gate and is sent by index",
                OffloadKindsIT::kueueGroup));
  }

  private static void pyTorchJob() {
    JsonNode job =
        e2e.api()
            .create(
                "{apiVersion: kubeflow.org/v1, kind: PyTorchJob, metadata: {name: torch}, spec: {pytorchReplicaSpecs: {Master: {template: %1$s}, Worker: {replicas: 2, template: %1$s}}}}"
                    .formatted(template("torch", "")));
    String labels =
        "training.kubeflow.org/replica-type: %s, training.kubeflow.org/replica-index: '%d'";
    pod("torch", "torch-worker-1", job, labels.formatted("worker", 1));
    pod("torch", "torch-worker-0", job, labels.formatted("worker", 0));
    e2e.awaitEvent("torch-worker-0", "role master has 0 pods and needs exactly 1");
    pod("torch", "torch-master-0", job, labels.formatted("master", 0));
    assertOneCall("torch", "torch-master-0", "torch-worker-0", "torch-worker-1");
  }

  private static void mpiJob() {
    JsonNode job =
        e2e.api()
            .create(
                "{apiVersion: kubeflow.org/v2beta1, kind: MPIJob, metadata: {name: mpi}, spec: {mpiReplicaSpecs: {Launcher: {template: %1$s}, Worker: {replicas: 2, template: %1$s}}}}"
                    .formatted(template("mpi", "")));
    String labels =
        "training.kubeflow.org/operator-name: mpi-operator, training.kubeflow.org/job-name: mpi, training.kubeflow.org/job-role: ";
    pod("mpi", "mpi-worker-1", job, labels + "worker");
    pod("mpi", "mpi-worker-0", job, labels + "worker");
    child("mpi-launcher", job, "{template: %s}".formatted(template("mpi", labels + "launcher")));
    assertOneCall("mpi", "mpi-launcher", "mpi-worker-0", "mpi-worker-1");
  }

  private static void trainJob() {
    String indexed =
        "{completionMode: Indexed, completions: %1$d, parallelism: %1$d, template: %2$s}";
    String jobs =
        """
        {replicatedJobs: [
          {name: init, template: {spec: {template: {spec: {%s}}}}},
          {name: node, dependsOn: [{name: init, status: Complete}], template: {spec: %s}},
          {name: launcher, dependsOn: [{name: init, status: Complete}], template: {spec: %s}}]}"""
            .formatted(
                CONTAINERS,
                indexed.formatted(2, template("train", "")),
                indexed.formatted(1, template("train", "")));
    e2e.api()
        .create(
            "{apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainingRuntime, metadata: {name: train}, spec: {template: {spec: %s}}}"
                .formatted(jobs));
    JsonNode trainJob =
        e2e.api()
            .create(
                "{apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, metadata: {name: train}, spec: {runtimeRef: {kind: TrainingRuntime, name: train}}}");
    JsonNode jobSet =
        e2e.api()
            .create(
                "{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: train, %s}, spec: %s}"
                    .formatted(ownedBy(trainJob), jobs));
    String labels =
        "jobset.sigs.k8s.io/jobset-name: train, jobset.sigs.k8s.io/job-index: '0', jobset.sigs.k8s.io/replicatedjob-name: ";
    child("train-node-0", jobSet, indexed.formatted(2, template("train", labels + "node")));
    child("train-launcher-0", jobSet, indexed.formatted(1, template("train", labels + "launcher")));
    assertOneCall("train", "train-launcher-0-0", "train-node-0-0", "train-node-0-1");
  }

  private static void rayCluster() {
    JsonNode cluster =
        e2e.api()
            .create(
                "{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: ray}, spec: {headGroupSpec: {template: %1$s}, workerGroupSpecs: [{groupName: gpu, replicas: 1, minReplicas: 1, maxReplicas: 1, numOfHosts: 2, template: %1$s}]}}"
                    .formatted(template("ray", "")));
    String worker =
        "ray.io/node-type: worker, ray.io/group: gpu, ray.io/worker-group-replica-index: '0', ray.io/replica-host-index: ";
    pod("ray", "ray-gpu-a", cluster, worker + "'1'");
    pod("ray", "ray-gpu-b", cluster, worker + "'0'");
    pod("ray", "ray-head", cluster, "ray.io/node-type: head, ray.io/group: headgroup");
    assertOneCall("ray", "ray-head", "ray-gpu-b", "ray-gpu-a");
  }

  private static void job() {
    e2e.api().create(indexedJob("indexed", 3, 0));
    SlurmJob job = assertOneCall("indexed", "indexed-0", "indexed-1", "indexed-2");
    assertThat(SITE.groupCalls("indexed").get(0).body().at("/pods/2/pod/spec/containers/0/env"))
        .hasToString("[{\"name\":\"JOB_COMPLETION_INDEX\",\"value\":\"2\"}]");
    e2e.await(Kinds.JOB, "indexed", found -> found.at("/status/ready").asInt() == 3);

    job.setAll(SUCCEEDED);
    e2e.await(Kinds.JOB, "indexed", found -> found.at("/status/completionTime").isTextual());
    assertThat(SITE.deletedUids()).doesNotContainAnyElementsOf(job.uids);

    e2e.api().delete(Kinds.JOB, "indexed");
    awaitPhases("indexed");
    awaitNoRecord("indexed");
    assertThat(job.isCancelled()).isTrue();
    assertThat(SITE.groupCalls("indexed")).hasSize(1);
  }

  private static void kueueGroup() {
    for (int i = 0; i < 2; i++) {
      e2e.api()
          .create(
              """
          apiVersion: v1
          kind: Pod
          metadata:
            name: plain-%d
            labels: {app: plain, podmuster.io/offload: hpc, kueue.x-k8s.io/pod-group-name: plain, kueue.x-k8s.io/pod-group-pod-index: "%d"}
            annotations: {kueue.x-k8s.io/pod-group-total-count: "2"}
          spec: {schedulingGates: [{name: kueue.x-k8s.io/admission}], %s}
          """
                  .formatted(i, 1 - i, CONTAINERS));
    }
    e2e.api().tryLiftGate("plain-0", "kueue.x-k8s.io/admission").succeeded();
    e2e.awaitEvent("plain-1", "once the gate kueue.x-k8s.io/admission is lifted");
    assertThat(SITE.groupCalls("plain")).isEmpty();
    e2e.api().tryLiftGate("plain-1", "kueue.x-k8s.io/admission").succeeded();
    assertOneCall("plain", "plain-1", "plain-0");
    assertThat(SITE.groupCalls("plain").get(0).body().findValues("kueue.x-k8s.io/pod-group-name"))
        .isEmpty();
  }

  private static SlurmJob assertOneCall(String app, String... namesInRankOrder) {
    SlurmJob job = awaitRunning(app);
    assertThat(SITE.groupCalls(app)).hasSize(1);
    InterLinkDouble.Call call = SITE.groupCalls(app).get(0);
    assertThat(call.body().path("groupUID").asText())
        .isEqualTo(UUID.fromString(call.session()).toString());
    assertThat(call.body().path("pods")).hasSize(namesInRankOrder.length);
    assertThat(call.body().findValuesAsText("interlink.eu/gang-end"))
        .as("only groups without a head run every rank to its end")
        .isEqualTo(List.of("indexed", "plain").contains(app) ? List.of("all") : List.of());
    for (int rank = 0; rank < namesInRankOrder.length; rank++) {
      String name = call.body().path("pods").get(rank).at("/pod/metadata/name").asText();
      assertThat(name).startsWith(namesInRankOrder[rank]);
      Field pod = Field.of(e2e.api().get(Kinds.POD, name));
      assertThat(pod.label("podmuster.io/rank").text()).isEqualTo(Integer.toString(rank));
      assertThat(pod.annotation("podmuster.io/offload-uid").text()).isEqualTo(call.session());
      assertThat(pod.annotation("podmuster.io/offload-job-id").text()).isEqualTo(job.id);
      assertThat(Pods.gates(pod)).containsExactly("podmuster.io/offload");
      assertThat(pod.get("status", "conditions").node().findValuesAsText("reason"))
          .containsExactly("Offloaded");
    }
    return job;
  }

  private static String template(String app, String labels) {
    return "{metadata: {labels: {app: %s, podmuster.io/offload: hpc, %s}}, spec: {%s}}"
        .formatted(app, labels, CONTAINERS);
  }

  private static void pod(String app, String name, JsonNode owner, String labels) {
    e2e.api()
        .create(
            "{apiVersion: v1, kind: Pod, metadata: {name: %s, %s, labels: {app: %s, podmuster.io/offload: hpc, %s}}, spec: {%s}}"
                .formatted(name, ownedBy(owner), app, labels, CONTAINERS));
  }

  private static void child(String name, JsonNode owner, String spec) {
    e2e.api()
        .create(
            "{apiVersion: batch/v1, kind: Job, metadata: {name: %s, %s}, spec: %s}"
                .formatted(name, ownedBy(owner), spec));
  }

  private static String ownedBy(JsonNode owner) {
    return "ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s, controller: true}]"
        .formatted(
            owner.get("apiVersion"),
            owner.get("kind"),
            owner.at("/metadata/name"),
            owner.at("/metadata/uid"));
  }
}
