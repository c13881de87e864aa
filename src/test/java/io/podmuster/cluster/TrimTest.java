package io.podmuster.cluster;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import org.junit.jupiter.api.Test;

class TrimTest {
  private static final String JOB =
      """
      {apiVersion: batch/v1, kind: Job,
       metadata: {name: a, labels: {%s}, managedFields: [{}]},
       spec: {parallelism: 2, template: {spec: {containers: [{name: a, resources: {limits: {cpu: 1}}%s}]}}},
       status: {conditions: [{type: Complete, status: '%s'}]}}
      """;
  private static final String QUEUED = "kueue.x-k8s.io/queue-name: q";
  private static final String PROGRAM = ", image: a, command: [run], env: [{name: A, value: b}]";

  private static Object trimmed(Kind kind, String yaml) {
    return Trim.forCache(kind, Field.of(Fixtures.tree(yaml)), REGISTRY, Settings.DEFAULTS).node();
  }

  private static Object withoutManagedFields(String yaml) {
    return Fixtures.tree(yaml.replace(", managedFields: [{}]", ""));
  }

  @Test
  void aWaitingWorkloadIsKeptWhole() {
    String job = JOB.formatted(QUEUED, PROGRAM, "False");

    assertThat(trimmed(Kinds.JOB, job)).isEqualTo(withoutManagedFields(job));
  }

  @Test
  void aFinishedWorkloadKeepsItsSizeAndLosesItsProgram() {
    assertThat(trimmed(Kinds.JOB, JOB.formatted(QUEUED, PROGRAM, "True")))
        .isEqualTo(withoutManagedFields(JOB.formatted(QUEUED, "", "True")));
  }

  @Test
  void anUnrelatedWorkloadKeepsItsIdentity() {
    assertThat(
            trimmed(
                Kinds.JOB,
                JOB.formatted("app: web", PROGRAM, "False")
                    .replace("parallelism: 2", "parallelism: 1")))
        .isEqualTo(Fixtures.tree("{apiVersion: batch/v1, kind: Job, metadata: {name: a}}"));
  }

  @Test
  void anOrdinaryWorkloadOfSeveralPodsKeepsWhatPlacesThemWhileItWaits() {
    assertThat(trimmed(Kinds.JOB, JOB.formatted("app: web", PROGRAM, "False")))
        .isEqualTo(withoutManagedFields(JOB.formatted("app: web", ", image: a", "False")));
    assertThat(trimmed(Kinds.JOB, JOB.formatted("app: web", PROGRAM, "True")).toString())
        .doesNotContain("spec");
  }

  @Test
  void aRunningJobThatMustNameAQueueIsKeptWhole() {
    String job =
        JOB.formatted("app: web", PROGRAM, "False")
            .replace("cpu", "nvidia.com/gpu")
            .replace("status: {", "status: {ready: 2, ");
    Settings required = SettingsLoader.parse("queue: {required: true}");

    assertThat(
            (Object)
                Trim.forCache(Kinds.JOB, Field.of(Fixtures.tree(job)), REGISTRY, required).node())
        .isEqualTo(withoutManagedFields(job));
    assertThat(trimmed(Kinds.JOB, job).toString()).doesNotContain("gpu");
    assertThat(Trim.differs(Kinds.JOB, REGISTRY, required, Settings.DEFAULTS)).isTrue();
  }

  @Test
  void aPodKeepsWhatPlacesIt() {
    String pod =
        """
        {metadata: {name: a, annotations: {a: b, kubectl.kubernetes.io/last-applied-configuration: x}},
         spec: {nodeName: n, volumes: [{name: v}], containers: [{name: a%s}]},
         status: {phase: Running, podIP: 10.0.0.1}}
        """;

    assertThat(trimmed(Kinds.POD, pod.formatted(PROGRAM)))
        .isEqualTo(
            Fixtures.tree(
                """
                {metadata: {name: a, annotations: {a: b}},
                 spec: {nodeName: n, containers: [{name: a}]}, status: {phase: Running}}
                """));
  }
}
