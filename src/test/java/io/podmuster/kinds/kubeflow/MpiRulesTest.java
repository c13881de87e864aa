package io.podmuster.kinds.kubeflow;

import static io.podmuster.testing.Workloads.mpiJob;
import static io.podmuster.testing.Workloads.template;

import io.podmuster.testing.Edited;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class MpiRulesTest {
  private static final String ROLES = "/spec/mpiReplicaSpecs";
  private static final Map<String, String> PLACES =
      Map.of(
          "spec", "/spec",
          "roles", ROLES,
          "launcher", ROLES + "/Launcher",
          "launcherPod", ROLES + "/Launcher/template/spec",
          "worker", ROLES + "/Worker",
          "workerPod", ROLES + "/Worker/template/spec");

  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "/operators/mpi.csv", delimiter = '|')
  void findsWhatTheOperatorNeverRuns(String edits, String verdicts, String words) {
    Edited job = Edited.of(mpiJob("", template("", "")), PLACES, edits);
    job.object().withObject(ROLES).removeNulls();

    job.gets(
        Objects.toString(verdicts, "").replace(" at R", " at spec.mpiReplicaSpecs"), words, "");
  }
}
