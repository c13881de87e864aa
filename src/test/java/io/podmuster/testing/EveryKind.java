package io.podmuster.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** Wraps one pod template in a valid workload of each kind. */
public enum EveryKind {
  POD("", ""),
  JOB("spec.template", "{apiVersion: batch/v1, kind: Job, spec: {template: $T}}"),
  CRON_JOB(
      "spec.jobTemplate.spec.template",
      "{apiVersion: batch/v1, kind: CronJob, spec: {schedule: '@daily', jobTemplate: {spec: {template: $T}}}}"),
  DEPLOYMENT(
      "spec.template",
      "{apiVersion: apps/v1, kind: Deployment, spec: {selector: $S, template: $T}}"),
  STATEFUL_SET(
      "spec.template",
      "{apiVersion: apps/v1, kind: StatefulSet, spec: {selector: $S, template: $T}}"),
  LWS_WORKER(
      "spec.leaderWorkerTemplate.workerTemplate",
      "{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, spec: {leaderWorkerTemplate: {size: 2, workerTemplate: $T}}}"),
  LWS_LEADER(
      "spec.leaderWorkerTemplate.leaderTemplate",
      "{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, spec: {leaderWorkerTemplate: {size: 2, leaderTemplate: $T, workerTemplate: $V}}}"),
  DISAGGREGATED_SET(
      "spec.roles[1].spec.leaderWorkerTemplate.workerTemplate",
      "{apiVersion: disaggregatedset.x-k8s.io/v1, kind: DisaggregatedSet, spec: {roles: [{name: a, spec: {leaderWorkerTemplate: {workerTemplate: $V}}}, {name: b, spec: {leaderWorkerTemplate: {workerTemplate: $T}}}]}}"),
  JOB_SET(
      "spec.replicatedJobs[0].template.spec.template",
      "{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, spec: {replicatedJobs: [{name: a, template: {spec: {template: $T}}}]}}"),
  RAY_CLUSTER(
      "spec.workerGroupSpecs[0].template",
      "{apiVersion: ray.io/v1, kind: RayCluster, spec: {headGroupSpec: {template: $V}, workerGroupSpecs: [{groupName: a, replicas: 1, template: $T}]}}"),
  RAY_JOB(
      "spec.rayClusterSpec.headGroupSpec.template",
      "{apiVersion: ray.io/v1, kind: RayJob, spec: {rayClusterSpec: {headGroupSpec: {template: $T}}}}"),
  RAY_SUBMITTER(
      "spec.submitterPodTemplate",
      "{apiVersion: ray.io/v1, kind: RayJob, spec: {submitterPodTemplate: $T, rayClusterSpec: {headGroupSpec: {template: $V}}}}"),
  RAY_SERVICE(
      "spec.rayClusterConfig.headGroupSpec.template",
      "{apiVersion: ray.io/v1, kind: RayService, spec: {rayClusterConfig: {headGroupSpec: {template: $T}}}}"),
  MPI_JOB(
      "spec.mpiReplicaSpecs.Worker.template",
      "{apiVersion: kubeflow.org/v2beta1, kind: MPIJob, spec: {mpiReplicaSpecs: {Launcher: {template: $V}, Worker: {replicas: 1, template: $T}}}}"),
  PYTORCH_JOB(
      "spec.pytorchReplicaSpecs.Master.template",
      "{apiVersion: kubeflow.org/v1, kind: PyTorchJob, spec: {pytorchReplicaSpecs: {Master: {template: $T}}}}"),
  RUNTIME(
      "spec.template.spec.replicatedJobs[0].template.spec.template",
      "{apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainingRuntime, spec: {template: {spec: {replicatedJobs: [{name: a, template: {spec: {template: $T}}}]}}}}");

  private final String path;
  private final String shell;

  EveryKind(String path, String shell) {
    this.path = path;
    this.shell = shell;
  }

  /**
   * A workload named "demo". The template gets the label and restart policy that the kind needs.
   */
  public ObjectNode around(ObjectNode template) {
    ObjectNode pod = template.deepCopy();
    if (this == POD) {
      pod.put("apiVersion", "v1")
          .put("kind", "Pod")
          .withObjectProperty("metadata")
          .put("name", "demo");
      return pod;
    }
    if (pod.withObjectProperty("metadata").path("labels").isMissingNode()) {
      pod.withObjectProperty("metadata").putObject("labels");
    }
    if (pod.at("/metadata/labels") instanceof ObjectNode labels) {
      labels.put("app", "demo");
    }
    boolean inJob = this == JOB || this == CRON_JOB || this == RAY_SUBMITTER;
    if (inJob && pod.path("spec") instanceof ObjectNode spec && !spec.has("restartPolicy")) {
      spec.put("restartPolicy", "Never");
    }
    ObjectNode object =
        Fixtures.tree(
            shell
                .replace("$V", "{spec: {containers: [{name: main, image: app}]}}")
                .replace("$S", "{matchLabels: {app: demo}}")
                .replace("$T", pod.toString()));
    object.putObject("metadata").put("name", "demo");
    return object;
  }

  public String around(String template) {
    return around(Fixtures.tree(template)).toString();
  }

  /** The whole path of a field of the template. */
  public String path(String inTemplate) {
    return path.isEmpty() ? inTemplate : path + "." + inTemplate;
  }
}
