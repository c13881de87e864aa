package io.podmuster.kinds.ray;

import static io.podmuster.testing.Workloads.object;
import static io.podmuster.testing.Workloads.template;

import io.podmuster.testing.Edited;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class RayRulesTest {
  private static final Map<String, String> CLUSTER_AT =
      Map.of(
          "RayCluster",
          "spec",
          "RayJob",
          "spec.rayClusterSpec",
          "RayService",
          "spec.rayClusterConfig");

  @ParameterizedTest(name = "{0} with {1}")
  @CsvFileSource(resources = "/operators/ray.csv", delimiter = '|')
  void findsWhatKubeRayNeverRuns(String kind, String edits, String verdicts, String words) {
    edited(kind, edits)
        .gets(
            Objects.toString(verdicts, "").replace(" at C", " at " + CLUSTER_AT.get(kind)),
            words,
            "");
  }

  @ParameterizedTest(name = "{1} with {2} under {0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          scheduler-plugins | RayJob     | {}                                    | kind
          scheduler-plugins | RayService | {}                                    |
          kai-scheduler     | RayJob     | {}                                    | spec.submissionMode
          kai-scheduler     | RayJob     | {spec: {submissionMode: SidecarMode}} |
          volcano           | RayJob     | {}                                    |
          volcano           | RayJob     | {spec: {rayClusterSpec: null, clusterSelector: {ray.io/cluster: a}}} | spec.clusterSelector
          volcano           | RayCluster | {metadata: {labels: {volcano.sh/network-topology-mode: hard, volcano.sh/network-topology-highest-tier-allowed: rack}}} | metadata.labels[volcano.sh/network-topology-highest-tier-allowed]
          """)
  void findsWhatTheDeclaredBatchSchedulerNeverRuns(
      String flag, String kind, String edits, String field) {
    edited(kind, edits)
        .gets(
            field == null ? "" : "warn ray.likely-refused at " + field,
            field == null ? "" : "--batch-scheduler=" + flag,
            "gangFlags: {kuberay: " + flag + "}");
  }

  private static Edited edited(String kind, String edits) {
    String groups =
        "headGroupSpec: {template: %1$s}, workerGroupSpecs: [{groupName: gpu, replicas: 2, template: %1$s}]"
            .formatted(template("", ""));
    String path = CLUSTER_AT.get(kind);
    String spec =
        path.equals("spec") ? groups : path.substring("spec.".length()) + ": {" + groups + "}";
    String cluster = "/" + path.replace('.', '/');
    String head = cluster + "/headGroupSpec";
    String worker = cluster + "/workerGroupSpecs/0";
    return Edited.of(
        object("ray.io/v1", kind, "", spec),
        Map.of(
            "metadata",
            "/metadata",
            "spec",
            "/spec",
            "cluster",
            cluster,
            "head",
            head,
            "headPod",
            head + "/template/spec",
            "headRay",
            head + "/template/spec/containers/0",
            "worker",
            worker,
            "workerPod",
            worker + "/template/spec",
            "workerRay",
            worker + "/template/spec/containers/0"),
        edits);
  }
}
