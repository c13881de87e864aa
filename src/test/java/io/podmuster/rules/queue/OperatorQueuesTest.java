package io.podmuster.rules.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.rules.Finding;
import io.podmuster.testing.Fixtures;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Under a declared gang flag, only the key that the operator reads names a queue. */
class OperatorQueuesTest {
  private static final String POD =
      "{metadata: {%s}, spec: {containers: [{name: main, image: app, resources: {limits: {nvidia.com/gpu: 1}}}]}}";
  private static final String RAY =
      "{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: w, %s}, spec: {headGroupSpec: {template: %s}}}";
  private static final String MPI =
      "{apiVersion: kubeflow.org/v2beta1, kind: MPIJob, metadata: {name: w, %s}, spec: {mpiReplicaSpecs: {Launcher: {template: %s}, Worker: {replicas: 1, template: %2$s}}}}";

  @ParameterizedTest(name = "{0} under {1}, with {2} on it and {3} on its pods: queued {4}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ray | volcano | labels: {volcano.sh/queue-name: q}                  | ''                                                 | true
      ray | none    | labels: {volcano.sh/queue-name: q}                  | ''                                                 | false
      ray | volcano | ''                                                  | annotations: {scheduling.volcano.sh/queue-name: q} | false
      ray | volcano | labels: {kai.scheduler/queue: q}                    | ''                                                 | false
      mpi | volcano | annotations: {scheduling.volcano.sh/queue-name: q}  | ''                                                 | true
      mpi | volcano | ''                                                  | annotations: {scheduling.volcano.sh/queue-name: q} | false
      """)
  void requiresTheOperatorsOwnKey(
      String kind, String flag, String onObject, String onPods, boolean queued) {
    List<Finding> findings =
        Fixtures.findings(
            (kind.equals("ray") ? RAY : MPI).formatted(onObject, POD.formatted(onPods)),
            "{queue: {required: true}, gangFlags: {kuberay: %s, mpiOperator: %1$s}}"
                .formatted(flag));

    assertThat(findings.stream().noneMatch(finding -> finding.rule().equals("queue.required")))
        .isEqualTo(queued);
  }
}
