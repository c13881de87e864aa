package io.podmuster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Run;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckCommandTest {
  private static final String BROKEN =
      """
      apiVersion: batch/v1
      kind: Job
      metadata: {name: score}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: main
                image: score:1
                resources: {claims: [{name: gpu}]}
      """;
  private static final String GOOD = BROKEN.replace("{claims: [{name: gpu}]}", "{}");
  private static final String FIELD = "spec.template.spec.containers[0].resources.claims[0].name";

  @TempDir Path folder;

  private String write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text, StandardOpenOption.CREATE_NEW).toString();
  }

  private static JsonNode json(String... args) {
    return Json.parse(
        Run.podmuster(
                Stream.concat(Stream.of("check", "-o", "json"), Stream.of(args))
                    .toArray(String[]::new))
            .out());
  }

  @Test
  void textShowsThePlaceTheLineAndTheFix() throws IOException {
    String file = write("job.yaml", BROKEN);
    Run run = Run.podmuster("check", file);
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).isEmpty();
    assertThat(run.out())
        .startsWith(file + ":11:39: error: Container \"main\" uses claim \"gpu\"")
        .contains(
            """
             [dra.dangling-claim]
               11 |           resources: {claims: [{name: gpu}]}
                  |                                       ^^^
                  = at: %s of Job default/score
                  = fix: Add "gpu"
            """
                .formatted(FIELD)
                .stripTrailing())
        .endsWith("Judged 1 object: 1 error, 0 warnings.\n");
  }

  @Test
  void jsonHasEveryPromisedKey() throws IOException {
    String file = write("job.yaml", BROKEN);
    ObjectNode finding = (ObjectNode) json("-n", "team-a", file).at("/findings/0");
    assertThat(finding.remove("message").asText()).contains("does not declare");
    assertThat(finding.remove("fix").asText()).contains("spec.resourceClaims");
    assertThat(finding)
        .isEqualTo(
            Fixtures.tree(
                """
        {rule: dra.dangling-claim, severity: deny, kind: Job, namespace: team-a, name: score,
         field: "%s", file: "%s", line: 11, column: 39}
        """
                    .formatted(FIELD, file)));
  }

  @Test
  void anUnreadableFileIsExitTwoAndTheOthersAreStillJudged() throws IOException {
    String unreadable = write("a.yaml", "kind: Job\n\tspec: {}\napiVersion: batch/v1\n");
    write("deep/b.yml", BROKEN);
    Run run = Run.podmuster("check", folder.toString(), "missing.yaml");
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.out())
        .contains(
            unreadable + ":2:1: error: YAML cannot be indented with tabs.",
            "missing.yaml: error: Cannot read this input. There is no such file or folder.",
            "Judged 1 object: 1 error, 0 warnings, 2 unreadable inputs.");
  }

  @Test
  void aFolderGivesEachManifestOnceAndTheSummarySaysWhatWasSkipped() throws IOException {
    String job = write("job.yaml", GOOD);
    write("values.yaml", "replicas: 3");
    write(
        "other.json",
        "{\"apiVersion\": \"v1\", \"kind\": \"Service\"}\n{\"apiVersion\": \"batch/v1beta1\", \"kind\": \"CronJob\"}");
    write("notes.txt", "\t{");
    write(".git/broken.yaml", "\t{");
    Files.createSymbolicLink(folder.resolve("loop"), folder);
    Run run = Run.podmuster("check", folder.toString(), job);
    assertThat(run.exit()).isZero();
    assertThat(run.out())
        .contains(
            "Skipped kinds that have no rules: CronJob of batch/v1beta1 (1), Service (1).",
            "Also skipped: not Kubernetes objects (1).",
            "Judged 1 object: 0 errors, 0 warnings.");
  }

  @Test
  void theFirstOmissionIsNoAlso() throws IOException {
    write("job.yaml", GOOD);
    write("values.yaml", "replicas: 3");
    assertThat(Run.podmuster("check", folder.toString()).out())
        .contains("Skipped: not Kubernetes objects (1).");
  }

  @Test
  void aFolderWithoutManifestsIsNoPass() {
    assertThat(Run.podmuster("check", folder.toString()).exit()).isEqualTo(2);
  }

  @Test
  void readsUtf16FromStandardInput() {
    InputStream original = System.in;
    System.setIn(
        new ByteArrayInputStream(
            ("\uFEFF" + BROKEN.replace("\n", "\r\n")).getBytes(StandardCharsets.UTF_16LE)));
    try {
      assertThat(Run.podmuster("check", "-").out()).startsWith("<stdin>:11:39: error:");
    } finally {
      System.setIn(original);
    }
  }

  @ParameterizedTest(name = "{0} gives exit code {1}, and {2} when strict")
  @CsvSource({"deny,1,1", "warn,0,1", "audit,0,0", "'\"off\"',0,0"})
  void theSettingsDecideTheExitCode(String severity, int exit, int strictExit) throws IOException {
    String file = write("job.yaml", BROKEN);
    String settings = write("settings.yaml", "rules: {dra.dangling-claim: " + severity + "}");
    assertThat(Run.podmuster("check", "--config", settings, file).exit()).isEqualTo(exit);
    assertThat(Run.podmuster("check", "--strict", "--config", settings, file).exit())
        .isEqualTo(strictExit);
  }

  @Test
  void namesTheRulesThatAreOffAndWarnsOfOneThatDoesNotExist() throws IOException {
    String settings =
        write("settings.yaml", "rules: {dra.dangling-claim: \"off\", dra.typo: warn}");
    Run run = Run.podmuster("check", "--config", settings, write("job.yaml", BROKEN));
    assertThat(run.out())
        .containsPattern("Rules skipped as the settings say: .*dra.dangling-claim");
    assertThat(run.err())
        .isEqualTo("podmuster: warning: the settings name \"dra.typo\", which is no rule\n");
  }

  @Test
  void whatTheFilesLackIsMissingOnlyIfTheyAreComplete() throws IOException {
    String job =
        write(
            "job.yaml",
            GOOD.replace("name: score", "name: score, labels: {kueue.x-k8s.io/queue-name: q}"));
    String queue =
        write(
            "queue.yaml",
            "{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: other}}");
    JsonNode alone = json(job);
    assertThat(alone.get("findings")).isEmpty();
    assertThat(alone.at("/summary/skippedRules"))
        .contains(
            Fixtures.tree(
                "{rule: queue.missing, reason: 'where they need LocalQueue (not in the input)'}"));
    assertThat(json(job, queue).get("findings")).isEmpty();
    assertThat(json(job, queue).at("/summary/skippedRules").toString())
        .doesNotContain("LocalQueue (not in the input)");
    assertThat(json("--complete", job, queue).get("findings").findValuesAsText("rule"))
        .containsExactly("queue.missing");
  }

  @Test
  void saysThatATrainJobWithoutItsRuntimeIsHardlyJudged() throws IOException {
    String file =
        write(
            "job.yaml",
            "{apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, metadata: {name: tune}, spec: {runtimeRef: {name: torch}}}");
    assertThat(Run.podmuster("check", file).out())
        .contains(
            "Rules skipped where they need ClusterTrainingRuntime (not in the input): all that judge the pods it defines.");
  }

  @Test
  void aChildIsPassedOverOnlyIfItsOwnerIsInTheInput() throws IOException {
    String child =
        write(
            "child.yaml",
            BROKEN.replace(
                "name: score",
                "name: child, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: score, uid: u1, controller: true}]"));
    String parent = write("parent.yaml", BROKEN.replace("name: score", "name: score, uid: u1"));
    assertThat(json(child, parent).get("findings").findValuesAsText("name"))
        .containsExactly("score");
    assertThat(json(child).get("findings").findValuesAsText("name")).containsExactly("child");
  }

  @Test
  void aKubeconfigWithoutClusterIsBadUsage() {
    assertThat(Run.podmuster("check", "--context", "prod", "-"))
        .isEqualTo(new Run(2, "", "podmuster: --kubeconfig and --context need --cluster\n"));
  }

  @Test
  void theGoodExamplesPassAndEachBrokenOneFails() throws IOException {
    assertThat(Run.podmuster("check", "--strict", "examples/good")).matches(run -> run.exit() == 0);
    try (Stream<Path> broken = Files.list(Path.of("examples/broken"))) {
      assertThat(broken)
          .isNotEmpty()
          .allMatch(file -> Run.podmuster("check", "--strict", file.toString()).exit() == 1);
    }
  }
}
