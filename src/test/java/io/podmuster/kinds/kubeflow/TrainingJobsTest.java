package io.podmuster.kinds.kubeflow;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.judge.DefaultGang;
import io.podmuster.model.Context;
import io.podmuster.model.Level;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Scratch;
import io.podmuster.testing.Verdicts;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrainingJobsTest {
  /** In a row, @name stands for a template whose one container has that name. */
  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      TFJob      | tfReplicaSpecs: {chief: {@tensorflow}, Helper: {@tensorflow}}          | |
      TFJob      | tfReplicaSpecs: {Worker: {@main}}                                      | deny training.invalid-roles at spec.tfReplicaSpecs.Worker.template.spec.containers[0].name | no container named "tensorflow"
      TFJob      | tfReplicaSpecs: {Chief: {@tensorflow}, Master: {@tensorflow}}          | deny training.invalid-roles at spec.tfReplicaSpecs.Master | both a Chief and a Master
      JAXJob     | runPolicy: {}                                                          | deny training.invalid-roles at spec.jaxReplicaSpecs | has no roles
      JAXJob     | jaxReplicaSpecs: {Master: {@jax}}                                      | deny training.invalid-roles at spec.jaxReplicaSpecs.Master | no role "Master"
      JAXJob     | jaxReplicaSpecs: {worker: {@jax}}                                      | warn training.invalid-roles at spec.jaxReplicaSpecs.worker | no role "worker"
      XGBoostJob | xgbReplicaSpecs: {Worker: {@xgboost}}                                  | deny training.invalid-roles at spec.xgbReplicaSpecs.Master | has no Master
      PaddleJob  | paddleReplicaSpecs: {Worker: {replicas: 2, @paddle}}                   | |
      MPIJob     | mpiReplicaSpecs: {Launcher: {@main}, Worker: {@main}}                  | |
      MPIJob     | mpiReplicaSpecs: {Launcher: {replicas: 2, @main}}                      | deny training.invalid-roles at spec.mpiReplicaSpecs.Launcher.replicas | needs exactly one
      """)
  void findsWhatTheOperatorRefuses(String kind, String spec, String verdicts, String words) {
    Verdicts.assertOn(
        "{apiVersion: kubeflow.org/v1, kind: %s, metadata: {name: w}, spec: {%s}}"
            .formatted(
                kind,
                spec.replaceAll(
                    "@(\\w+)", "template: {spec: {containers: [{name: $1, image: app}]}}")),
        verdicts,
        words);
  }

  @ParameterizedTest(name = "a {0} named with {1} letters")
  @CsvSource({
    "TFJob, 54,",
    "TFJob, 55, deny name.too-long at metadata.name",
    "MPIJob, 63,",
    "MPIJob, 64, deny name.too-long at metadata.name"
  })
  void onlyTheKindsWithServicesNeedRoomInTheirNames(String kind, int letters, String verdicts) {
    Verdicts.assertOn(
        "{apiVersion: kubeflow.org/v1, kind: %s, metadata: {name: %s}, spec: {%s: {template: {spec: {containers: [{name: tensorflow, image: app}]}}}}}}"
            .formatted(
                kind,
                "a".repeat(letters),
                kind.equals("TFJob") ? "tfReplicaSpecs: {Worker" : "mpiReplicaSpecs: {Launcher"),
        verdicts,
        null);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tfjobs.kubeflow.org",
        "xgboostjobs.kubeflow.org",
        "jaxjobs.kubeflow.org",
        "paddlejobs.kubeflow.org",
        "mpijobs.kubeflow.org.v1"
      })
  void isAGangByDefaultUnlessItsPodsNameOne(String fixture) {
    String labelled =
        Scratch.read(Path.of("src/test/resources/kinds", fixture + ".yaml")).split("---\n", 2)[0];
    Context context =
        Fixtures.context(
            "{apiVersion: v1, kind: Namespace, metadata: {name: team-a, labels: {podmuster.io/default-gang: enabled}}}",
            "");

    assertThat(
            DefaultGang.levelOf(
                Fixtures.workload(labelled.replace("podmuster.io/gang: workload", "team: a")),
                context))
        .contains(Level.WORKLOAD);
    assertThat(
            DefaultGang.levelOf(
                Fixtures.workload(labelled.replace("gang: workload", "gang-name: mine")), context))
        .isEmpty();
  }
}
