package io.podmuster.why;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code why} on the kinds whose pods Podmuster leaves to their operators. */
class JudgedKindsWhyTest {
  private static StuckCluster with(String sample) {
    Field object =
        Fixtures.object(Scratch.read(Path.of("src/test/resources/judged", sample + ".yaml")));
    return new StuckCluster(8)
        .add(
            object.get("apiVersion").text(),
            object.get("kind").text(),
            "w",
            "spec: " + object.get("spec").node());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      volcano-job      | Job                 | 5  | volcano.sh/job-name: w, volcano.sh/task-spec: worker | worker
      spark            | SparkApplication    | 4  | sparkoperator.k8s.io/app-name: w, spark-role: driver | driver
      grove            | PodCliqueSet        | 26 | app.kubernetes.io/part-of: w, grove.io/podclique: w-0-model-1-gpu-worker | gpu-worker
      role-based-group | RoleBasedGroup      | 7  | rbg.workloads.x-k8s.io/group-name: w, rbg.workloads.x-k8s.io/role-name: decode, rbg.workloads.x-k8s.io/component-name: leader | decode-leader
      llm-service      | LLMInferenceService | 11 | app.kubernetes.io/part-of: llminferenceservice, app.kubernetes.io/name: w, app.kubernetes.io/component: llminferenceservice-workload-prefill | prefill
      app-wrapper      | AppWrapper          | 2  | workload.codeflare.dev/appwrapper: w | main
      """)
  void findsAPodAndItsRoleByTheOperatorsLabels(
      String sample, String kind, int pods, String labels, String role) {
    StuckCluster scene =
        with(sample)
            .add(
                "v1",
                "Pod",
                "p",
                "metadata: {labels: {%s}}, spec: {nodeName: n0}, status: {phase: Running}"
                    .formatted(labels))
            .add("v1", "Pod", "stranger", "spec: {nodeName: n0}, status: {phase: Running}");
    Field pod = Field.of(scene.find("Pod", "p"));

    assertThat(scene.why(kind, "w").tree()).contains("1 of %d pods running".formatted(pods));
    assertThat(
            WorkloadState.take(
                    Field.of(scene.find(kind, "w")),
                    Survey.of(scene.context(), StuckCluster.NOW, Map::of))
                .roleOf(pod))
        .isEqualTo(role);
    assertThat(Lineage.topOf(pod, scene.context()).get("kind").text()).isEqualTo(kind);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      volcano-job      | Job              | Warning | PluginError                      | no secret               | creating one failed
      spark            | SparkApplication | Warning | SparkApplicationSubmissionFailed | no class                | creating one failed
      grove            | PodCliqueSet     | Warning | PodCliqueCreateOrUpdateFailed    | forbidden               | creating one failed
      role-based-group | RoleBasedGroup   | Warning | InvalidRoleTemplates             | no containers           | its operator finds
      app-wrapper      | AppWrapper       | Normal  | Unhealthy                        | CreateFailed: forbidden | creating one failed
      """)
  void quotesTheOperatorsFailure(
      String sample, String kind, String type, String reason, String message, String words) {
    StuckCluster scene = with(sample).event(kind, "w", type, reason, message);
    scene.objects().stream()
        .filter(Kinds.NODE::describes)
        .forEach(
            node ->
                ((ObjectNode) node.node())
                    .withObject("/metadata/labels")
                    .put("kubernetes.io/os", "linux"));
    scene.objects().stream()
        .filter(Kinds.NODE::describes)
        .forEach(
            node ->
                ((ObjectNode) node.node()).withObject("/status/allocatable").put("memory", "64Gi"));

    assertThat(scene.why(kind, "w").conclusion()).contains(words, message);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      volcano-job | Job              | state: {phase: Completed}         | has completed
      spark       | SparkApplication | applicationState: {state: FAILED} | has failed
      app-wrapper | AppWrapper       | phase: Succeeded                  | has completed
      """)
  void knowsWhenItHasEnded(String sample, String kind, String status, String words) {
    assertThat(
            with(sample)
                .edit(kind, "w", "status: {%s}".formatted(status))
                .why(kind, "w")
                .conclusion())
        .contains(words);
  }

  @ParameterizedTest
  @CsvSource({
    "job, batch",
    "job.batch, batch",
    "vcjob, batch.volcano.sh",
    "jobs.batch.volcano.sh, batch.volcano.sh"
  })
  void aJobIsKubernetesOwnUnlessItsGroupIsNamed(String spelling, String group) {
    assertThat(KindNames.meantBy(spelling, Known.REGISTRY))
        .extracting(Kind::group)
        .containsExactly(group);
  }
}
