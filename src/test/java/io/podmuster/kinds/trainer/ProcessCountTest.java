package io.podmuster.kinds.trainer;

import static io.podmuster.testing.TrainerSamples.GPU_NODE;
import static io.podmuster.testing.TrainerSamples.claimTemplate;
import static io.podmuster.testing.TrainerSamples.runtime;
import static io.podmuster.testing.TrainerSamples.trainJob;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.podmuster.json.Field;
import io.podmuster.json.JsonPatch;
import io.podmuster.rules.Finding;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.stamp.Mutation;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import io.podmuster.testing.TrainerSamples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessCountTest {
  private static final String SETTINGS = "trainer: {version: '2.4', fillNumProcPerNode: true}";

  @ParameterizedTest(name = "{0} with {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {torch: {}}                 | {}                                           | 8 | torchrun will start 1 process on each node.
          {torch: {}}                 | {resourcesPerNode: {requests: {cpu: 31500m}}} | 8 | torchrun will start 32 processes on each node.
          {torch: {}}                 | {resourcesPerNode: {limits: {cpu: 8}}}       | 0 | ''
          {torch: {}}                 | {numProcPerNode: 2}                          | 0 | ''
          {torch: {}}                 | {numProcPerNode: auto}                       | 0 | torchrun will start 1 process on each node.
          {torch: {}}                 | {command: [tune, run]}                       | 8 | torchtune will start 1 process on each node, and choose its recipe to match.
          {mpi: {}}                   | {}                                           | 8 | MPI gets 1 slot, and will start 1 process, on each node.
          {mpi: {numProcPerNode: 4}}  | {}                                           | 0 | ''
          {xgboost: {}}               | {numProcPerNode: 8}                          | 0 | XGBoost will start 1 worker on each node.
          {xgboost: {}}               | {}                                           | 0 | XGBoost will start 1 worker on each node.
          {flux: {numProcPerNode: 2}} | {}                                           | 0 | Flux will start 2 tasks on each node and is told of no GPU.
          {flux: {}}                  | {numProcPerNode: 8}                          | 0 | Flux will start 8 tasks on each node and is told of no GPU.
          {jax: {}}                   | {}                                           | 0 | ''
          """)
  void saysHowManyProcessesStartAndFillsWhereThatMendsIt(
      String policy, String trainer, int filled, String outcome) {
    String yaml =
        claimTemplate("a", TrainerSamples.gpus(8))
            + runtime(policy, GPU_NODE)
            + trainJob("trainer: " + trainer);

    assertThat(Fixtures.findings(yaml, SETTINGS))
        .map(Finding::message)
        .isEqualTo(
            outcome.isEmpty()
                ? List.of()
                : List.of(
                    "Each node gets 8 GPUs from claims, which Trainer does not count, so "
                        + outcome));
    assertThat(patch(yaml, SETTINGS, true))
        .hasToString(
            filled == 0
                ? "[]"
                : "[{\"op\":\"add\",\"path\":\"/spec/trainer/numProcPerNode\",\"value\":"
                    + filled
                    + "}]");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          counts add up                  | v1      | {name: gpu-a, exactly: {deviceClassName: c, count: 2}}, {name: gpu-b, exactly: {deviceClassName: c}} | 3
          v1beta2 is like v1             | v1beta2 | {name: gpu, exactly: {deviceClassName: c, count: 4}}                   | 4
          v1beta1 has no exactly         | v1beta1 | {name: gpu, deviceClassName: c, count: 4}                              | 4
          the class may say GPU          | v1      | {name: accel, exactly: {deviceClassName: gpu.nvidia.com, count: 2}}    | 2
          other devices do not count     | v1      | {name: gpu, exactly: {count: 2}}, {name: nic, exactly: {count: 8}}     | 2
          nor does admin access          | v1      | {name: gpu, exactly: {count: 2, adminAccess: true}}                    | ''
          All is not known beforehand    | v1      | {name: gpu, exactly: {allocationMode: All}}                            | the number of GPUs that a node will get
          nor are unequal alternatives   | v1      | {name: gpu, firstAvailable: [{name: a, count: 2}, {name: b, count: 4}]} | the number of GPUs that a node will get
          equal alternatives are         | v1      | {name: gpu, firstAvailable: [{name: a, count: 2}, {name: b, count: 2}]} | 2
          """)
  void countsTheGpusOfAClaim(String story, String version, String requests, String count) {
    String yaml =
        claimTemplate("a", requests).replace("k8s.io/v1", "k8s.io/" + version)
            + runtime("{torch: {}}", GPU_NODE)
            + trainJob("");

    assertThat(Fixtures.findings(yaml))
        .map(Finding::fix)
        .isEqualTo(
            count.isEmpty()
                ? List.of()
                : List.of("Set spec.trainer.numProcPerNode to " + count + "."));
    assertThat(patch(yaml, SETTINGS, true).findValuesAsText("numProcPerNode"))
        .isEqualTo(count.length() == 1 ? List.of(count) : List.of());
  }

  @Test
  void fillsOnlyOnCreateAndOnlyWhenAsked() {
    String yaml =
        claimTemplate("a", TrainerSamples.gpus(8))
            + runtime("{torch: {}}", GPU_NODE)
            + trainJob("");

    assertThat(patch(yaml, SETTINGS, true)).hasSize(1);
    assertThat(patch(yaml, SETTINGS, false)).isEmpty();
    assertThat(patch(yaml, "", true)).isEmpty();
  }

  private static ArrayNode patch(String yaml, String settings, boolean isCreate) {
    JsonPatch patch = new JsonPatch(Fixtures.tree(yaml));
    new ProcessCountMutator()
        .mutate(
            new Mutation(
                Trainer.TRAIN_JOB,
                isCreate,
                Field.ABSENT,
                Fixtures.NAMESPACE,
                patch,
                Known.context(SettingsLoader.parse(settings), Fixtures.view(yaml))));
    return patch.operations();
  }
}
