package io.podmuster.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.JsonPatch;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.Level;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A small workload of each kind, named {@code w}, with the groups that it must get at each level.
 */
public enum GangSample {
  LWS_ORDINAL(
      "LeaderWorkerSet",
      6,
      "6",
      "3 3",
      "1 1 2 2",
      """
      {apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: w},
       spec: {replicas: 2, leaderWorkerTemplate: {size: 3, workerTemplate: $POD}}}
      """),
  LWS_HASH(
      "LeaderWorkerSet",
      6,
      "6",
      "3 3",
      "1 1 2 2",
      """
      {apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: w},
       spec: {replicas: 2, groupIdentity: Hash, leaderWorkerTemplate: {size: 3, workerTemplate: $POD}}}
      """),
  DISAGGREGATED_SET(
      "DisaggregatedSet",
      5,
      "2 3",
      "2 3",
      "1 1 1 2",
      """
      {apiVersion: disaggregatedset.x-k8s.io/v1, kind: DisaggregatedSet, metadata: {name: w}, spec: {roles: [
        {name: prefill, spec: {leaderWorkerTemplate: {size: 2, workerTemplate: $POD}}},
        {name: decode, spec: {leaderWorkerTemplate: {size: 3, workerTemplate: $POD}}}]}}
      """),
  JOB_SET(
      "JobSet",
      5,
      "5",
      "1 2 2",
      "1 4",
      """
      {apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: w}, spec: {replicatedJobs: [
        {name: driver, template: {spec: {parallelism: 1, completions: 1, template: $TASK}}},
        {name: node, replicas: 2, template: {spec: {parallelism: 2, completions: 2, template: $TASK}}}]}}
      """),
  TRAIN_JOB(
      "TrainJob",
      3,
      "3",
      "3",
      "3",
      """
      {apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainingRuntime, metadata: {name: torch}, spec: {template: {spec: {replicatedJobs: [
        {name: node, template: {spec: {parallelism: 3, completions: 3, template: $TASK}}}]}}}}
      ---
      {apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, metadata: {name: w}, spec: {runtimeRef: {kind: TrainingRuntime, name: torch}}}
      """),
  JOB(
      "Job",
      3,
      "3",
      "3",
      "3",
      """
      {apiVersion: batch/v1, kind: Job, metadata: {name: w}, spec: {completionMode: Indexed, parallelism: 3, completions: 3, template: $TASK}}
      """),
  CRON_JOB(
      "CronJob",
      2,
      "2",
      "2",
      "2",
      """
      {apiVersion: batch/v1, kind: CronJob, metadata: {name: w}, spec: {schedule: '@yearly', suspend: true,
       jobTemplate: {spec: {completionMode: Indexed, parallelism: 2, completions: 2, template: $TASK}}}}
      """),
  DEPLOYMENT(
      "Deployment",
      3,
      "3",
      "3",
      "3",
      """
      {apiVersion: apps/v1, kind: Deployment, metadata: {name: w}, spec: {replicas: 3, strategy: {type: Recreate}, selector: {matchLabels: {app: w}}, template: $POD}}
      """),
  STATEFUL_SET(
      "StatefulSet",
      3,
      "3",
      "3",
      "3",
      """
      {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: w}, spec: {replicas: 3, podManagementPolicy: Parallel, selector: {matchLabels: {app: w}}, template: $POD}}
      """),
  RAY_CLUSTER(
      "RayCluster",
      3,
      "3",
      "3",
      "1 2",
      """
      {apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: w}, spec: $RAY}
      """),
  RAY_MULTI_HOST(
      "RayCluster",
      5,
      "5",
      "5",
      "1 4",
      """
      {apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: w}, spec: {headGroupSpec: {template: $POD},
       workerGroupSpecs: [{groupName: slice, replicas: 2, numOfHosts: 2, labels: {tier: tpu}, template: $POD}]}}
      """),
  RAY_JOB(
      "RayJob",
      3,
      "3",
      "3",
      "1 2",
      """
      {apiVersion: ray.io/v1, kind: RayJob, metadata: {name: w}, spec: {entrypoint: train, rayClusterSpec: $RAY}}
      """),
  RAY_SERVICE(
      "RayService",
      3,
      "3",
      "3",
      "1 2",
      """
      {apiVersion: ray.io/v1, kind: RayService, metadata: {name: w}, spec: {rayClusterConfig: $RAY}}
      """),
  MPI_JOB(
      "MPIJob",
      3,
      "3",
      "3",
      "1 2",
      """
      {apiVersion: kubeflow.org/v2beta1, kind: MPIJob, metadata: {name: w}, spec: {mpiReplicaSpecs: {Launcher: {template: $TASK}, Worker: {replicas: 2, template: $TASK}}}}
      """),
  PYTORCH_JOB(
      "PyTorchJob",
      3,
      "3",
      "3",
      "1 2",
      """
      {apiVersion: kubeflow.org/v1, kind: PyTorchJob, metadata: {name: w}, spec: {pytorchReplicaSpecs: {Master: {template: $TASK}, Worker: {replicas: 2, template: $TASK}}}}
      """),
  BARE_PODS("", 2, "2", "2", "2", "");

  private static final String RAY =
      "{headGroupSpec: {template: $POD}, workerGroupSpecs: [{groupName: gpu, replicas: 2, template: $POD}]}";

  private final String ownerKind;
  private final int pods;
  private final Map<Level, String> minimums;
  private final String yaml;

  GangSample(
      String ownerKind, int pods, String workload, String replica, String role, String yaml) {
    this.ownerKind = ownerKind;
    this.pods = pods;
    this.minimums = Map.of(Level.WORKLOAD, workload, Level.REPLICA, replica, Level.ROLE, role);
    this.yaml = yaml;
  }

  /** The kind that owns the groups; empty for bare pods. */
  public String ownerKind() {
    return ownerKind;
  }

  public int pods() {
    return pods;
  }

  /** The minimum of each group, the smallest first. */
  public List<Long> minimums(Level level) {
    return Stream.of(minimums.getOrDefault(level, "").split(" ")).map(Long::valueOf).toList();
  }

  /** Whether the kind numbers the pods of a group. */
  public boolean isRanked(Level level) {
    return this != DEPLOYMENT
        && this != BARE_PODS
        && !(this == LWS_HASH && level == Level.WORKLOAD);
  }

  public String yaml(Level level, Provider provider) {
    return this == BARE_PODS
        ? barePod("a", 2, level, provider) + "\n---\n" + barePod("b", 2, level, provider)
        : expand(yaml, level, provider);
  }

  public static String barePod(String name, int minimum, Level level, Provider provider) {
    ObjectNode pod =
        Fixtures.tree(expand("$TASK", level, provider)).put("apiVersion", "v1").put("kind", "Pod");
    pod.withObjectProperty("metadata").put("name", name);
    pod.withObject("/metadata/labels").put(Keys.GANG_NAME, "w");
    pod.withObject("/metadata/annotations").put(Keys.MIN_COUNT, Integer.toString(minimum));
    return pod.toString();
  }

  /**
   * Puts in {@code $POD}, a template whose pod requests 10m of CPU, and {@code $TASK}, the same for
   * a Job. At the level {@code existing} they name the PodGroup {@code theirs}.
   */
  public static String expand(String yaml, Level level, Provider provider) {
    JsonPatch template =
        new JsonPatch(
            Fixtures.tree(
                """
        metadata: {labels: {app: w, podmuster.io/gang: %s}}
        spec: {schedulerName: %s, containers: [{name: main, image: app, resources: {requests: {cpu: 10m}}}]}
        """
                    .formatted(level, scheduler(provider))));
    if (level == Level.EXISTING) {
      template.set(provider.scheduler().groupNameOn(template.document()).path(), "theirs");
    }
    String pod = template.document().node().toString();
    template.set(FieldPath.of("spec", "restartPolicy"), "Never");
    return yaml.replace("$RAY", RAY)
        .replace("$POD", pod)
        .replace("$TASK", template.document().node().toString());
  }

  public static String scheduler(Provider provider) {
    return switch (provider) {
      case KUBERNETES -> "default-scheduler";
      case VOLCANO -> "volcano";
      case COSCHEDULING -> "scheduler-plugins-scheduler";
      case KAI -> "kai-scheduler";
    };
  }

  /** Checks a namespace in which this sample has settled. */
  public void verify(Level level, Provider provider, List<Field> allPods, List<Field> groups) {
    assertThat(allPods)
        .hasSize(pods)
        .allSatisfy(
            pod -> {
              assertThat(Pods.gates(pod)).isEmpty();
              assertThat(pod.label(Keys.ROLE).text()).isNotEmpty();
            });
    assertThat(
            groups.stream()
                .map(group -> provider.scheduler().minimumOf(group).numberOr(0))
                .sorted())
        .containsExactlyElementsOf(minimums(level));
    for (Field group : groups) {
      long minimum = provider.scheduler().minimumOf(group).numberOr(0);
      List<Field> members =
          allPods.stream().filter(pod -> pod.label(Keys.GROUP).is(Meta.name(group))).toList();
      assertThat(members).hasSize((int) minimum);
      assertThat(Meta.controller(group).get("kind").text()).isEqualTo(ownerKind);
      assertThat(group.annotation("podmuster.io/format").text()).isEqualTo("1");
      assertThat(group.get("spec", "minResources", "cpu").text())
          .isEqualTo(
              provider == Provider.KUBERNETES || provider == Provider.KAI
                  ? ""
                  : members.stream().mapToLong(GangSample::milliCpus).sum() + "m");
      assertThat(members.stream().map(pod -> pod.label(Keys.RANK).text()))
          .containsExactlyInAnyOrderElementsOf(
              LongStream.range(0, minimum)
                  .mapToObj(rank -> isRanked(level) ? Long.toString(rank) : "")
                  .toList());
    }
  }

  /** A sample's pod has one container, and KubeRay adds an init container to its workers. */
  private static long milliCpus(Field pod) {
    return Pods.containers(pod).stream()
        .map(container -> container.get("resources", "requests", "cpu").text())
        .mapToLong(cpu -> Long.parseLong(cpu.replace("m", "")))
        .max()
        .orElseThrow();
  }
}
