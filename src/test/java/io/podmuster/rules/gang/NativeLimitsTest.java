package io.podmuster.rules.gang;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Pods that would block a native gang, and priorities that its PodGroup cannot have. */
class NativeLimitsTest {
  private static final String AT_LABEL = " copied-labels at metadata.labels[podmuster.io/gang]";
  private static final String JOB_SET = "jobset.sigs.k8s.io/jobset-name: train";
  private static final String LWS =
      "leaderworkerset.sigs.k8s.io/name: serve, leaderworkerset.sigs.k8s.io/worker-index: '0', leaderworkerset.sigs.k8s.io/group-index: '0'";
  private static final String MPI =
      "training.kubeflow.org/operator-name: mpi-operator, training.kubeflow.org/job-name: solve";
  private static final String SIZED = "annotations: {leaderworkerset.sigs.k8s.io/size: '2'}";
  private static final String OWNED =
      "ownerReferences: [{apiVersion: batch/v1, kind: Job, name: j, uid: u, controller: true}]";
  private static final String STORED = "resourceVersion: '1'";
  private static final String GATED = "schedulingGates: [{name: podmuster.io/pod-group}]";

  private static String pod(String labels, String metadata, String spec) {
    return "{apiVersion: v1, kind: Pod, metadata: {name: copy, labels: {podmuster.io/gang: workload, %s}, %s}, spec: {containers: [{name: main, image: app}], %s}}"
        .formatted(labels, metadata, spec);
  }

  private static String job(String spec) {
    return "{apiVersion: batch/v1, kind: Job, metadata: {name: train}, spec: {parallelism: 2, completions: 2, template: {metadata: {labels: {podmuster.io/gang: workload}}, spec: {restartPolicy: Never, containers: [{name: main, image: app}], %s}}}}"
        .formatted(spec);
  }

  private static String jobOfPriority(long value) {
    return "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: top}, value: %d}\n---\n%s"
        .formatted(value, job("priorityClassName: top"));
  }

  static Stream<GangCase> cases() {
    String copy = pod(JOB_SET, "", "");
    String tooHigh = "warn system-priority at T.spec.priorityClassName";
    return Stream.of(
        GangCase.of("a copy of a JobSet's pod", copy, "deny" + AT_LABEL)
            .saying(
                "The pod has the labels of JobSet train but no controller, so Podmuster will hold it for ever. Remove this label from the copy; with kubectl debug, leave out --keep-labels."),
        GangCase.of("a copy of an LWS's pod", pod(LWS, SIZED, ""), "deny" + AT_LABEL),
        GangCase.of("a copy of an MPIJob's pod", pod(MPI, "", ""), "deny" + AT_LABEL),
        GangCase.of("a stored copy that is held", pod(JOB_SET, STORED, GATED), "deny" + AT_LABEL),
        GangCase.of(
                "a Job may adopt a pod with its UID",
                pod(JOB_SET + ", batch.kubernetes.io/controller-uid: u", "", ""),
                "warn" + AT_LABEL)
            .saying("unless a controller of that workload adopts it"),
        GangCase.of(
            "a ReplicaSet may adopt a Hash leader",
            pod(LWS + ", pod-template-hash: h", SIZED, ""),
            "warn" + AT_LABEL),
        GangCase.of(
            "a StatefulSet may adopt a pod from a backup",
            pod(LWS, SIZED, "").replace("name: copy", "name: serve-0"),
            "warn" + AT_LABEL),
        GangCase.of("a pod with a controller", pod(JOB_SET, OWNED, "")),
        GangCase.of("a copy on the same node is never gated", pod(JOB_SET, "", "nodeName: n")),
        GangCase.of("a copy without the label", copy.replace("podmuster.io/gang: workload,", "")),
        GangCase.of(
            "a copy in someone else's group is released",
            pod(JOB_SET, "", "schedulingGroup: {podGroupName: theirs}")),
        GangCase.of(
            "a copy in a group of KAI's is not gated",
            pod(JOB_SET, "annotations: {pod-group-name: theirs}", "schedulerName: kai-scheduler")),
        GangCase.of("an orphan that is past the gate", pod(JOB_SET, STORED, "")),
        GangCase.of("the update that orphans a held pod", pod(JOB_SET, STORED, GATED))
            .replacing(pod(JOB_SET, STORED + ", " + OWNED, GATED)),
        GangCase.of("a system class", job("priorityClassName: system-node-critical"), tooHigh)
            .saying("Priority class \"system-node-critical\" is above 1000000000"),
        GangCase.of("a class that is found to be too high", jobOfPriority(1_000_000_001), tooHigh),
        GangCase.of("the highest class that a PodGroup takes", jobOfPriority(1_000_000_000)),
        GangCase.of("a class that is unknown", job("priorityClassName: top")),
        GangCase.of(
            "Volcano has no such limit",
            job("priorityClassName: system-cluster-critical, schedulerName: volcano")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void judges(GangCase given) {
    given.verify();
  }
}
