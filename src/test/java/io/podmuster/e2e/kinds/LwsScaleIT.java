package io.podmuster.e2e.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.E2e;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** LWS's own webhook never sees a scale. */
class LwsScaleIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  @Test
  void aScaleThatLeavesNoRoomForARolloutIsRefused() {
    e2e.api()
        .create(
            """
            apiVersion: leaderworkerset.x-k8s.io/v1
            kind: LeaderWorkerSet
            metadata: {name: chat}
            spec:
              replicas: 4
              rolloutStrategy: {rollingUpdateConfiguration: {maxUnavailable: 25%, maxSurge: 0}}
              leaderWorkerTemplate: {size: 4096, workerTemplate: {spec: {containers: [{name: a, image: a}]}}}
            """);

    Await.untilAsserted(
        () -> assertThat(scale(3).message()).contains("lws.invalid-rollout", "With 3 replicas"));
    Await.untilAsserted(() -> assertThat(scale(1_000_000).message()).contains("lws.invalid-size"));
    scale(8).succeeded();
    scale(0).succeeded();
  }

  private static Answer scale(int replicas) {
    return e2e.api()
        .tryPatch(
            Lws.LEADER_WORKER_SET, "chat/scale?dryRun=All", "{spec: {replicas: " + replicas + "}}");
  }
}
