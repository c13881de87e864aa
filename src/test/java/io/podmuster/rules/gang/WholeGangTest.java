package io.podmuster.rules.gang;

import static io.podmuster.rules.gang.GangCase.of;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Gangs that would start in parts, and fixes that must not make that worse. */
class WholeGangTest {
  private static final String GPUS = ", resources: {limits: {nvidia.com/gpu: 8}}";
  private static final String LABEL = "metadata.labels[podmuster.io/gang]";
  private static final String AFTER_NODES = "dependsOn: [{name: node, status: Ready}],";
  private static final String AFTER_INIT = "dependsOn: [{name: init, status: Complete}],";

  private static String pod(String level, String resources) {
    return "{metadata: {labels: {%s}}, spec: {schedulerName: volcano, restartPolicy: Never, containers: [{name: main, image: app%s}]}}"
        .formatted(level.isEmpty() ? "" : "podmuster.io/gang: " + level, resources);
  }

  private static String stating(int minimum, String pod) {
    return pod.replace(
        "metadata: {",
        "metadata: {annotations: {podmuster.io/min-count: '%d'}, ".formatted(minimum));
  }

  private static String role(String name, String order, int pods, String pod) {
    return "{name: %s, %s template: {spec: {parallelism: %d, completions: %3$d, template: %s}}}"
        .formatted(name, order, pods, pod);
  }

  private static String jobSet(String... roles) {
    return "{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: w}, spec: {replicatedJobs: [%s]}}"
        .formatted(String.join(",", roles));
  }

  private static String lateLauncher(String level, String resources) {
    return jobSet(
        role("node", "", 3, pod(level, GPUS)),
        role("launcher", AFTER_NODES, 1, pod(level, resources)));
  }

  private static String mpi(String launcher, String worker) {
    return "{apiVersion: kubeflow.org/v2beta1, kind: MPIJob, metadata: {name: w}, spec: {mpiReplicaSpecs: {Launcher: {template: %s}, Worker: {replicas: 3, template: %s}}}}"
        .formatted(launcher, worker);
  }

  private static String deployment(String strategy, String pod) {
    return "{apiVersion: apps/v1, kind: Deployment, metadata: {name: w}, spec: {replicas: 8, strategy: %s, template: %s}}"
        .formatted(strategy, pod);
  }

  private static String ray(String scheduler, String group) {
    String pod = pod("workload", "").replace("volcano", scheduler);
    return "{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: w}, spec: {enableInTreeAutoscaling: true, headGroupSpec: {template: %s}, workerGroupSpecs: [{groupName: gpu, %s, template: %1$s}]}}"
        .formatted(pod, group);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"launchers", "waves", "optionalPods"})
  void judges(GangCase each) {
    each.verify();
  }

  static Stream<GangCase> launchers() {
    String late = "warn launcher-outside at spec.replicatedJobs[1].dependsOn";
    String ofMpi = "warn launcher-outside at spec.mpiReplicaSpecs.Launcher.template." + LABEL;
    return Stream.of(
        of("a late launcher with GPUs in one gang", lateLauncher("workload", GPUS), late)
            .saying("Remove this start order, and let the pods retry"),
        of("the same by role", lateLauncher("role", GPUS), late)
            .saying("\"workload\" on every template"),
        of("the same by replica", lateLauncher("replica", GPUS), late),
        of("a late launcher without GPUs may have its own gang", lateLauncher("role", "")),
        of(
                "and is advised to",
                lateLauncher("workload", ""),
                "warn cut-short at spec.replicatedJobs[1].dependsOn")
            .saying("to \"role\""),
        of("an MPI launcher with GPUs by role", mpi(pod("role", GPUS), pod("role", GPUS)), ofMpi)
            .saying("at level role it has a gang of its own"),
        of("or without the label", mpi(pod("", GPUS), pod("role", GPUS)), ofMpi)
            .saying("it has no gang label"),
        of(
            "an MPI launcher with GPUs in the gang",
            mpi(pod("workload", GPUS), pod("workload", GPUS))),
        of("an MPI launcher without GPUs by role", mpi(pod("role", ""), pod("role", GPUS))),
        of(
            "a PyTorch master with GPUs by role",
            "{apiVersion: kubeflow.org/v1, kind: PyTorchJob, metadata: {name: w}, spec: {pytorchReplicaSpecs: {Master: {template: %s}, Worker: {template: %1$s}}}}"
                .formatted(pod("role", GPUS)),
            "warn launcher-outside at spec.pytorchReplicaSpecs.Master.template." + LABEL),
        of(
            "a launcher that follows only an initializer has no workers",
            jobSet(
                role("init", "", 1, pod("role", "")),
                role("launcher", AFTER_INIT, 1, pod("role", GPUS)))),
        of(
            "nor has one that follows a chain of them",
            jobSet(
                role("first", "", 2, pod("role", GPUS)),
                role("init", "dependsOn: [{name: first, status: Complete}],", 1, pod("role", "")),
                role("launcher", AFTER_INIT, 1, pod("role", GPUS)))),
        of(
                "workers that wait for a launcher with GPUs",
                jobSet(
                    role("launcher", "", 1, pod("workload", GPUS)),
                    role(
                        "node",
                        "dependsOn: [{name: launcher, status: Ready}],",
                        3,
                        pod("workload", GPUS))),
                late)
            .saying("Remove this start order"),
        of(
                "after an initializer, the advice keeps the wait for it",
                jobSet(
                    role("init", "", 1, pod("workload", "")),
                    role("node", AFTER_INIT, 3, pod("workload", GPUS)),
                    role("launcher", AFTER_NODES, 1, pod("workload", GPUS))),
                "warn launcher-outside at spec.replicatedJobs[2].dependsOn")
            .saying("depend only on the same completed jobs"),
        of(
            "and is right",
            jobSet(
                role("init", "", 1, pod("workload", "")),
                role("node", AFTER_INIT, 3, pod("workload", GPUS)),
                role("launcher", AFTER_INIT, 1, pod("workload", GPUS)))),
        of(
            "one pod with GPUs that waits for a service is no launcher",
            jobSet(
                role("node", "", 1, pod("role", "")),
                role("train", AFTER_NODES, 1, pod("role", GPUS)))),
        of(
                "a leader with GPUs is not advised to leave its workers",
                "{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: w}, spec: {startupPolicy: LeaderReady, leaderWorkerTemplate: {size: 3, workerTemplate: %s}}}"
                    .formatted(pod("replica", GPUS)),
                "warn cut-short at spec.startupPolicy")
            .saying("ready. Drop the start order"));
  }

  static Stream<GangCase> waves() {
    String one = pod("workload", "");
    String steps = "{rollingUpdate: {maxSurge: 100%, maxUnavailable: 2}}";
    return Stream.of(
        of(
            "trainers after an initializer are a gang",
            jobSet(role("init", "", 1, one), role("node", AFTER_INIT, 4, one))),
        of(
            "and may state their number",
            jobSet(
                role("init", "", 1, stating(4, one)),
                role("node", AFTER_INIT, 4, stating(4, one)))),
        of(
            "a role that runs on beside the initializer cuts the gang short",
            jobSet(
                role("init", "", 1, one),
                role("cache", "", 2, one),
                role("node", AFTER_INIT, 4, one)),
            "warn cut-short at spec.replicatedJobs[2].dependsOn"),
        of(
            "so do two roles that each follow an initializer of their own",
            jobSet(
                role("init", "", 1, one),
                role("other", "", 1, one),
                role("a", AFTER_INIT, 2, one),
                role("b", "dependsOn: [{name: other, status: Complete}],", 2, one)),
            "warn cut-short at spec.replicatedJobs[2].dependsOn"),
        of(
                "surge pods are not sure of room",
                deployment(steps, one),
                "warn cut-short at spec.strategy")
            .saying("use the Recreate strategy"),
        of("a minimum within the room that a step frees", deployment(steps, stating(2, one))),
        of(
                "a minimum above it holds only at first",
                deployment(steps, stating(8, one)),
                "warn cut-short at spec.strategy")
            .saying("2 at a time"),
        of(
            "a rollout that removes every pod is whole",
            deployment("{rollingUpdate: {maxUnavailable: 100%}}", one)),
        of(
                "a second batch on Volcano",
                "{apiVersion: batch/v1, kind: Job, metadata: {name: w}, spec: {parallelism: 3, completions: 6, template: %s}}"
                    .formatted(one),
                "warn short-last-wave at spec.completions")
            .saying("starts whole only if the one before ends at once"));
  }

  static Stream<GangCase> optionalPods() {
    String coscheduling = "scheduler-plugins-scheduler";
    String slices = "replicas: 1, minReplicas: 1, maxReplicas: %d, numOfHosts: 4";
    return Stream.of(
        of("optional workers on Volcano", ray("volcano", "replicas: 5, minReplicas: 2")),
        of(
                "optional workers on coscheduling",
                ray(coscheduling, "replicas: 5, minReplicas: 2"),
                "warn roles-not-counted at spec.workerGroupSpecs[0].replicas")
            .saying(
                "needs 3 pods, but coscheduling cannot tell them from the optional ones, so it will start only once 6 fit"),
        of(
                "an immutable minimum cannot wait for them",
                ray("default-scheduler", "replicas: 5, minReplicas: 2"),
                "warn roles-not-counted at spec.workerGroupSpecs[0].replicas")
            .serving("scheduling.k8s.io/v1alpha2")
            .saying("may start without some that it needs"),
        of(
            "a min-count that workers alone can meet",
            ray(coscheduling, "replicas: 4, minReplicas: 4")
                .replace(
                    "metadata: {labels",
                    "metadata: {annotations: {podmuster.io/min-count: '3'}, labels"),
            "warn roles-not-counted at spec.headGroupSpec.template.metadata.annotations[podmuster.io/min-count]"),
        of("none at the start", ray(coscheduling, "replicas: 2, minReplicas: 2")),
        of("multi-host replicas that grow on Volcano", ray("volcano", slices.formatted(2))),
        of(
            "and on the native API",
            ray("default-scheduler", slices.formatted(2)),
            "warn roles-not-counted at spec.workerGroupSpecs[0].numOfHosts"),
        of("a fixed number of them", ray(coscheduling, slices.formatted(1))));
  }
}
