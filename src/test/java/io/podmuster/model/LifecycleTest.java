package io.podmuster.model;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.kube.Kind;
import io.podmuster.testing.Fixtures;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LifecycleTest {
  @ParameterizedTest(name = "{0} with {1} waits: {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Pod | spec: {} | true
      Pod | spec: {nodeName: n1} | false
      Job | status: {} | true
      Job | status: {active: 4, ready: 3} | true
      Job | status: {active: 4, ready: 4} | false
      Job | status: {conditions: [{type: Failed, status: "True"}]} | false
      Job | metadata: {deletionTimestamp: now} | false
      CronJob | spec: {} | true
      CronJob | spec: {suspend: true} | false
      LeaderWorkerSet | spec: {replicas: 0} | false
      LeaderWorkerSet | spec: {replicas: 2}, status: {replicas: 2, readyReplicas: 2} | false
      Deployment | spec: {replicas: 2}, status: {replicas: 3, readyReplicas: 2} | true
      JobSet | status: {replicatedJobsStatus: [{active: 1, ready: 1}, {active: 1, ready: 0}]} | true
      TrainJob | status: {jobsStatus: [{succeeded: 1}, {active: 1, ready: 1}]} | false
      MPIJob | status: {conditions: [{type: Running, status: "False"}]} | true
      PyTorchJob | status: {conditions: [{type: Running, status: "True"}]} | false
      RayCluster | status: {state: ready} | false
      RayJob | status: {jobDeploymentStatus: Initializing} | true
      """)
  void tellsWaitingFromRunningAndFinished(String kindName, String fields, boolean waits) {
    Kind kind =
        REGISTRY.kinds().stream()
            .filter(each -> each.name().equals(kindName))
            .findFirst()
            .orElseThrow();

    assertThat(
            REGISTRY.definitionOf(kind).lifecycle().isWaiting(Fixtures.object("{" + fields + "}")))
        .isEqualTo(waits);
  }
}
