package io.podmuster.manifest;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.podmuster.json.FieldPath;
import io.podmuster.testing.Fixtures;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestsTest {
  private static final String POD = "{apiVersion: v1, kind: Pod, metadata: {name: p}}";

  private static Manifests read(String text) {
    Manifests manifests = new Manifests(REGISTRY, "team-a");
    manifests.add("in.yaml", text.getBytes(StandardCharsets.UTF_8));
    return manifests;
  }

  @Test
  void flattensListsAndTypesTheirItems() {
    Manifests manifests =
        read(
            """
        apiVersion: v1
        kind: List
        items:
          - %s
          - apiVersion: batch/v1
            kind: JobList
            items:
              - metadata: {name: j}
        """
                .formatted(POD));
    assertThat(manifests.objects())
        .extracting(
            object ->
                object.root().get("kind").text()
                    + " "
                    + object.locate(FieldPath.of("metadata", "name")))
        .containsExactly("Pod in.yaml:4:50", "Job in.yaml:8:26");
  }

  @Test
  void readsJsonValuesInARow() {
    String pod = Fixtures.tree(POD).toString();
    assertThat(read(pod + "\n" + pod + pod).objects()).hasSize(3);
  }

  @Test
  void passesOverWhatIsMeantForAnotherProgram() {
    Manifests manifests =
        read(
            "apiVersion: v2\nname: chart\n---\n- hosts: all\n---\na: .inf\na: {[x]: 1}\n---\n"
                + POD);
    assertThat(manifests.problems()).isEmpty();
    assertThat(manifests.unrelated()).isEqualTo(3);
    assertThat(manifests.objects()).hasSize(1);
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      value = {
        "{kind: Pod, metadata: {}}|has no apiVersion",
        "{apiVersion: v1, Kind: Pod, metadata: {}}|has no kind",
        "[" + POD + "]|no bare list",
        "just some words|a single value",
        "{apiVersion: v1, kind: List, items: {a: 1}}|must be a list",
        "{apiVersion: v1, kind: Pod, spec: .inf}|JSON has no number .inf"
      })
  void refusesWhatKubectlRefuses(String text, String reason) {
    Manifests manifests = read(text);
    assertThat(manifests.objects()).isEmpty();
    assertThat(manifests.problems())
        .singleElement()
        .matches(InputProblem::fatal)
        .extracting(InputProblem::message)
        .asString()
        .contains(reason);
  }

  @Test
  void warnsOfARepeatedKeyButNotOfOneThatOverridesAMerge() {
    Manifests manifests =
        read("apiVersion: v1\nkind: Pod\nspec: {<<: {a: 1}, a: 2}\nspec: {}\nmetadata: {name: p}");
    assertThat(manifests.objects()).hasSize(1);
    assertThat(manifests.problems())
        .extracting(problem -> problem.at().toString(), InputProblem::fatal)
        .containsExactly(tuple("in.yaml:4:1", false));
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource({
    "batch/v1,JOB,true",
    "batch/v1,Job.,true",
    "Batch/v1,Job,true",
    "batch/v1,Ｊｏｂ,true",
    "batch/v1,'Job ',true",
    "apps/v1,Deploymnet,false"
  })
  void aMisspeltKindIsNoSilentPass(String apiVersion, String kind, boolean certain) {
    assertThat(read("{apiVersion: '%s', kind: '%s'}".formatted(apiVersion, kind)).problems())
        .extracting(InputProblem::fatal)
        .containsExactly(certain);
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource({
    "batch.volcano.sh/v1alpha1,Job",
    "kubeflow.org/v1,MPIJob",
    "kubeflow.org/v1,MXJob",
    "v1,Service",
    "apps/v1,DaemonSet"
  })
  void anotherProgramsKindIsNoMisspelling(String apiVersion, String kind) {
    assertThat(
            read("{apiVersion: %s, kind: %s, metadata: {name: a}}".formatted(apiVersion, kind))
                .problems())
        .isEmpty();
  }

  @Test
  void warnsOfAnEmptyInputButNotOfOneWithOnlyComments() {
    assertThat(read("\n").problems()).extracting(InputProblem::fatal).containsExactly(false);
    assertThat(read("---\n# Source: chart/templates/off.yaml\n").problems()).isEmpty();
  }

  @Test
  void anObjectNeedsANameOrAPrefixForOne() {
    assertThat(read(POD.replace("name: p", "")).problems())
        .extracting(InputProblem::message)
        .containsExactly("This object has no metadata.name, so the API server refuses it.");
    assertThat(read(POD.replace("name: p", "generateName: p-")).problems()).isEmpty();
  }

  @Test
  void refusesAnInputOverTheLimit() {
    Manifests manifests = new Manifests(REGISTRY, "team-a");
    manifests.add("big.yaml", new byte[InputLimits.FILE_BYTES + 1]);
    assertThat(manifests.problems())
        .singleElement()
        .extracting(InputProblem::message)
        .asString()
        .contains("larger than 32 MiB");
  }

  @Test
  void defaultsAJobAsTheApiServerDoes() {
    Manifests manifests =
        read(
            "{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {completions: null, template: {metadata: {labels: {a: b}}, spec: {}}}}");
    assertThat(manifests.objects().get(0).tree())
        .isEqualTo(
            Fixtures.tree(
                """
        apiVersion: batch/v1
        kind: Job
        metadata: {name: j, namespace: team-a, labels: {a: b}}
        spec:
          completions: 1
          parallelism: 1
          completionMode: NonIndexed
          template: {metadata: {labels: {a: b}}, spec: {schedulerName: default-scheduler, restartPolicy: Always}}
        """));
  }
}
