package io.podmuster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Run;
import io.podmuster.testing.Workloads;
import io.podmuster.testing.Yamls;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files of a folder are manifests. */
class FileKindsTest {
  private static final String JOB = Yamls.job(1, Yamls.container(""));
  private static final String PATCH =
      "{apiVersion: batch/v1, kind: Job, metadata: {name: train}, spec: {template: {spec: {containers: [{name: main}]}}}}";
  private static final String BLOCK =
      "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: a\nspec:\n  parallelism: 1\n  template:\n    spec:\n      restartPolicy: Never\n      containers:\n        - name: main\n          image: app\n";

  @TempDir Path folder;

  private Repository repository() {
    return new Repository(folder).with("job.yaml", JOB);
  }

  @Test
  void chartsAndPatchesAreNamedOnceAndNotJudged() {
    Repository repository =
        repository()
            .with("chart/Chart.yaml", "name: a")
            .with("chart/values.yaml", "")
            .with("chart/templates/a.yaml", PATCH)
            .with("chart/examples/b.yaml", JOB)
            .with(
                "prod/kustomization.yaml",
                "{resources: [../job.yaml], patches: [{path: ../more/a.yaml}], patchesStrategicMerge: [b.yaml]}")
            .with("more/a.yaml", PATCH)
            .with("prod/b.yaml", PATCH)
            .with("prod/spare-patch.yaml", PATCH);

    assertThat(repository.skipped())
        .containsExactly(
            "chart chart", "patch more/a.yaml", "patch prod/b.yaml", "patch prod/spare-patch.yaml");
    assertThat(repository.run("--strict").out())
        .endsWith("Judged 2 objects: 0 errors, 0 warnings.\n");
  }

  @Test
  void aFindingInsideAReferencedObjectIsReportedInAFolderToo() {
    String pod = "{spec: {resourceClaims: [{name: a}], containers: [{name: node, image: x}]}}";
    String yaml =
        Workloads.runtime("", Workloads.replicatedJob("node", 2, "", pod))
            + Workloads.trainJob("", "");

    assertThat(new Repository(folder).with("job.yaml", yaml).run().out())
        .contains("of TrainJob", "Judged 2 objects");
  }

  @Test
  void aBaseMayLeaveGapsForItsOverlays() {
    Repository repository =
        new Repository(folder)
            .with("base/kustomization.yaml", "resources: [job.yaml]")
            .with("base/job.yaml", JOB.replace("image: x, ", ""));
    assertThat(repository.findings()).containsExactly("template.missing-image in base/job.yaml");

    assertThat(
            repository
                .with(
                    "prod/kustomization.yaml",
                    "{resources: [../base], patches: [{patch: a, target: {kind: Service}}]}")
                .findings())
        .hasSize(1);
    assertThat(
            repository
                .with(
                    "prod/kustomization.yaml", "{resources: [../base], patches: [{path: a.yaml}]}")
                .with("prod/a.yaml", PATCH)
                .run()
                .out())
        .contains("gaps that an overlay may fill", "0 errors");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "name: a|name: ${RUN}",
        "name: a|name: run-$ID",
        "name: a|name: <NAME>",
        "name: a|name: {{ name }}",
        "name: a|name: \"{{ .Release.Name }}\"",
        "name: a|name: __NAME__",
        "name: a|name: JOB_NAME",
        "parallelism: 1|parallelism: $NODES",
        "parallelism: 1|parallelism: {nodes}",
        "parallelism: 1|{% if many %}",
        "image: app|image: {user}/app",
        "restartPolicy: Never|restartPolicy: ${POLICY}"
      })
  void aPlaceholderMakesAFileUnrendered(String written, String placeholder) {
    Repository repository = repository().with("a.yaml", BLOCK.replace(written, placeholder));

    assertThat(repository.skipped()).containsExactly("unrendered a.yaml");
    assertThat(repository.run("--strict").exit()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "args: ['$(RANK)', '${HOME}', '<in >out']",
        "command: [sh, -c, 'echo {{ a }} $B']",
        "env: [{name: A, value: '${B}'}]"
      })
  void whatAContainerReadsIsNoPlaceholder(String member) {
    assertThat(repository().with("a.yaml", BLOCK + "          " + member).run().out())
        .contains("Judged 2 objects")
        .doesNotContain("unrendered");
  }

  @Test
  void aTemplateThatIsNamedCannotPass() {
    new Repository(folder)
        .with("a.yaml", BLOCK.replace("name: a", "name: ${A}").replace(": 1", ": $N"));
    Run run = Run.podmuster("check", "-f", folder.resolve("a.yaml").toString());

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.out()).containsOnlyOnce("unrendered");
  }

  @Test
  void onlyABrokenManifestIsExitTwo() {
    Repository repository =
        repository()
            .with("log.json", "STEP {1}")
            .with("empty.yaml", "")
            .with("words.yaml", "a few words")
            .with("ci.yml", "steps:\n\t- kind: a");
    assertThat(repository.run("--strict").exit()).isZero();

    assertThat(repository.with("broken.yaml", BLOCK + " bad: indent").run().exit()).isEqualTo(2);
  }

  @Test
  void theLinesAfterALargeCrdKeepTheirNumbers() {
    String crd =
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a}\nspec:\n"
            + "  # padding\n".repeat(10_000);

    assertThat(
            new Repository(folder)
                .with("all.yaml", crd + "---\n" + PATCH)
                .report()
                .get("findings")
                .item(0)
                .get("line")
                .numberOr(0))
        .isEqualTo(10_006);
  }

  @Test
  void aRunThatJudgedNothingSaysSoFirstAndFailsIfStrict() {
    Repository repository = new Repository(folder).with("values.yaml", "a: 1");

    assertThat(repository.run().out()).startsWith("Nothing was judged");
    assertThat(repository.run().exit()).isZero();
    assertThat(repository.run("--strict").exit()).isEqualTo(1);
  }

  @Test
  void whatKubernetesTakesIsNotDenied() {
    String triggered =
        BLOCK
            .replace("name: a", "name: a\n  annotations: {image.openshift.io/triggers: '[]'}")
            .replace("image: app", "image: ' '");

    assertThat(
            new Repository(folder)
                .with("a.yaml", triggered)
                .with("b.yaml", BLOCK + "          args: [\"it\\'s\"]")
                .run()
                .exit())
        .isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"app: a b", "app: 1", "podmuster.io/gang: work load"})
  void aLabelFaultIsReportedOnce(String label) {
    assertThat(
            new Repository(folder)
                .with(
                    "a.yaml",
                    BLOCK.replace(
                        "    spec:", "    metadata: {labels: {" + label + "}}\n    spec:"))
                .findings())
        .hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "restartPolicy: Never|restartPolicy: NEVER|1",
        "name: main|name: MAIN|1",
        "kind: Job|Kind: Job|2",
        "image: app|args: [sh, \"echo ${HOME}]|2"
      })
  void aRealFaultIsNotTakenForAPlaceholder(String written, String fault, int exit) {
    assertThat(repository().with("a.yaml", BLOCK.replace(written, fault)).run().exit())
        .isEqualTo(exit);
  }

  @Test
  void aWholeJobIsNoPatchWhateverItsNameAndABrokenKustomizationIsTold() {
    assertThat(
            repository()
                .with("kustomization.yaml", "resources: [job.yaml]")
                .with("patch-nodes.yaml", BLOCK)
                .skipped())
        .isEmpty();
    assertThat(repository().with("kustomization.yaml", "resources: [job.yaml").run().exit())
        .isEqualTo(2);
  }
}
