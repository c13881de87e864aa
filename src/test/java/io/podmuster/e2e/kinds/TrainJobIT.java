package io.podmuster.e2e.kinds;

import static io.podmuster.testing.TrainerSamples.GPU_NODE;
import static io.podmuster.testing.TrainerSamples.PATCHED_POD;
import static io.podmuster.testing.TrainerSamples.PLAIN_NODE;
import static io.podmuster.testing.TrainerSamples.patches;
import static io.podmuster.testing.TrainerSamples.runtime;
import static io.podmuster.testing.TrainerSamples.trainJob;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.kinds.trainer.Trainer;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.TrainerSamples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** TrainJobs through the API server. The tests play Trainer's part in taking a snapshot. */
class TrainJobIT {
  @RegisterExtension static final E2e e2e = E2e.withSettings("trainer: {fillNumProcPerNode: true}");

  private static final String TORCH = "{torch: {}}";
  private static final String USE_GPU =
      patches("node", "containers: [{name: node, resources: {claims: [{name: gpu}]}}]");

  @Test
  void aDanglingClaimInAPatchIsRefusedAtThePatch() {
    e2e.api().create(runtime(TORCH, PLAIN_NODE));

    Await.untilAsserted(
        () ->
            assertThat(e2e.api().dryRun(trainJob(USE_GPU)).message())
                .contains(
                    "dra.dangling-claim", PATCHED_POD + ".containers[0].resources.claims[0].name"));
  }

  @Test
  void anUpdateIsAllowedByTheSnapshotThoughTheRuntimeHasLostTheClaim() {
    startFromSnapshot(GPU_NODE, PLAIN_NODE);

    Await.untilAsserted(
        () -> assertThat(useGpu().warnings()).noneMatch(warning -> warning.contains("dangling")));
    useGpu().succeeded();
  }

  @Test
  void anUpdateIsRefusedByTheSnapshotThoughTheRuntimeHasGainedTheClaim() {
    startFromSnapshot(PLAIN_NODE, GPU_NODE);

    Await.untilAsserted(() -> assertThat(useGpu().message()).contains("dra.dangling-claim"));
  }

  @Test
  void numProcPerNodeIsFilledFromTheClaim() {
    e2e.api()
        .create(
            TrainerSamples.claimTemplate("a", TrainerSamples.gpus(8)) + runtime(TORCH, GPU_NODE));

    Answer answer =
        Await.until(
            "a filled numProcPerNode",
            () -> e2e.api().dryRun(trainJob("")),
            each -> each.body().at("/spec/trainer/numProcPerNode").asInt() == 8);

    assertThat(answer.warnings()).noneMatch(warning -> warning.contains("dra.process-count"));
  }

  private static void startFromSnapshot(String snapshotPod, String livePod) {
    JsonNode job = e2e.api().create(runtime(TORCH, livePod) + trainJob("suspend: true"));
    e2e.api()
        .create(
            TrainerSamples.snapshot(job.at("/metadata/uid").asText(), runtime(TORCH, snapshotPod)));
  }

  private static Answer useGpu() {
    return e2e.api().tryPatch(Trainer.TRAIN_JOB, "tune?dryRun=All", "{spec: {" + USE_GPU + "}}");
  }
}
