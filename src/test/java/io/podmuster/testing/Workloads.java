package io.podmuster.testing;

/** Small manifests in flow style. Each argument is the inside of a YAML map, and may be empty. */
public final class Workloads {
  private Workloads() {}

  public static String template(String metadata, String spec) {
    return "{metadata: {%s}, spec: {containers: [{name: main, image: trainer:1}], %s}}"
        .formatted(metadata, spec);
  }

  public static String object(String apiVersion, String kind, String metadata, String spec) {
    return "---\n{apiVersion: %s, kind: %s, metadata: {name: work, %s}, spec: {%s}}\n"
        .formatted(apiVersion, kind, metadata, spec);
  }

  public static String pod(String metadata, String spec) {
    return object("v1", "Pod", metadata, "containers: [{name: main, image: trainer:1}], " + spec);
  }

  public static String job(String metadata, String spec, String template) {
    return object("batch/v1", "Job", metadata, "template: %s, %s".formatted(once(template), spec));
  }

  public static String deployment(String metadata, String spec, String template) {
    return object("apps/v1", "Deployment", metadata, "template: %s, %s".formatted(template, spec));
  }

  public static String statefulSet(String metadata, String spec, String template) {
    return object("apps/v1", "StatefulSet", metadata, "template: %s, %s".formatted(template, spec));
  }

  /** Of size 4. With two templates, the first is the leader's. */
  public static String lws(String metadata, String spec, String... templates) {
    String leader = templates.length > 1 ? "leaderTemplate: " + templates[0] : "";
    return object(
        "leaderworkerset.x-k8s.io/v1",
        "LeaderWorkerSet",
        metadata,
        "leaderWorkerTemplate: {size: 4, workerTemplate: %s, %s}, %s"
            .formatted(templates[templates.length - 1], leader, spec));
  }

  public static String replicatedJob(String name, int pods, String fields, String template) {
    return "{name: %s, template: {spec: {parallelism: %d, completions: %d, template: %s}}, %s}"
        .formatted(name, pods, pods, once(template), fields);
  }

  public static String jobSet(String spec, String... jobs) {
    return object(
        "jobset.x-k8s.io/v1alpha2",
        "JobSet",
        "",
        "replicatedJobs: [%s], %s".formatted(String.join(", ", jobs), spec));
  }

  /** A master and three workers. */
  public static String pyTorchJob(String spec, String master, String worker) {
    return object(
        "kubeflow.org/v1",
        "PyTorchJob",
        "",
        "pytorchReplicaSpecs: {Master: {template: %s}, Worker: {replicas: 3, template: %s}}, %s"
            .formatted(master, worker, spec)
            .replace("name: main", "name: pytorch"));
  }

  /** A launcher and four workers. */
  public static String mpiJob(String spec, String template) {
    return object(
        "kubeflow.org/v2beta1",
        "MPIJob",
        "",
        "mpiReplicaSpecs: {Launcher: {template: %s}, Worker: {replicas: 4, template: %s}}, %s"
            .formatted(template, template, spec));
  }

  /** A head and two workers. */
  public static String rayCluster(String metadata, String template) {
    return object(
        "ray.io/v1",
        "RayCluster",
        metadata,
        "headGroupSpec: {template: %s}, workerGroupSpecs: [{groupName: gpu, replicas: 2, template: %s}]"
            .formatted(template, template));
  }

  public static String runtime(String spec, String... jobs) {
    return object(
        "trainer.kubeflow.org/v1alpha1",
        "TrainingRuntime",
        "",
        "template: {spec: {replicatedJobs: [%s]}}, %s".formatted(String.join(", ", jobs), spec));
  }

  /** Of the runtime above. */
  public static String trainJob(String metadata, String spec) {
    return object(
        "trainer.kubeflow.org/v1alpha1",
        "TrainJob",
        metadata,
        "runtimeRef: {kind: TrainingRuntime, name: work}, " + spec);
  }

  public static String podGroup(String apiVersion, String spec) {
    return object(apiVersion, "PodGroup", "", spec);
  }

  private static String once(String template) {
    return template.replace("containers: [", "restartPolicy: Never, containers: [");
  }
}
