package io.podmuster.rules.name;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.rules.Finding;
import io.podmuster.testing.EveryKind;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.TemplateFault;
import io.podmuster.testing.TrainerSamples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameRulesTest {
  @ParameterizedTest(name = "{0} with {2} may have {3}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          JOB               | /spec                                 | {}                                          | 63 | deny
          JOB               | /spec                                 | {completionMode: Indexed, completions: 11}  | 60 | deny
          CRON_JOB          | /spec                                 | {}                                          | 52 | deny
          STATEFUL_SET      | /spec                                 | {}                                          | 52 | deny
          LWS_WORKER        | /spec/leaderWorkerTemplate            | {size: 1}                                   | 52 | deny
          LWS_WORKER        | /spec                                 | {replicas: 10}                              | 50 | deny
          LWS_WORKER        | /spec                                 | {replicas: 11}                              | 49 | deny
          LWS_WORKER        | /spec | {replicas: 10, rolloutStrategy: {rollingUpdateConfiguration: {maxSurge: 1}}} | 49 | warn
          LWS_WORKER        | /spec                                 | {groupIdentity: Hash}                       | 35 | warn
          DISAGGREGATED_SET | /spec                                 | {}                                          | 39 | deny
          JOB_SET           | /spec/replicatedJobs/0/template/spec  | {completions: 100}                          | 50 | deny
          JOB_SET           | /spec/replicatedJobs/0/template/spec  | {}                                          | 57 | deny
          JOB_SET           | /spec/replicatedJobs/0/template/spec  | {completionMode: NonIndexed}                | 59 | deny
          RAY_CLUSTER       | /spec                                 | {}                                          | 53 | deny
          RAY_JOB           | /spec                                 | {}                                          | 47 | deny
          RAY_SERVICE       | /spec                                 | {}                                          | 47 | deny
          MPI_JOB           | /spec/mpiReplicaSpecs/Worker          | {replicas: 11}                              | 53 | deny
          PYTORCH_JOB       | /spec                                 | {}                                          | 54 | deny
          """)
  void aNameMayBeJustSoLong(EveryKind kind, String at, String members, int most, String severity) {
    assertThat(findings(kind, at, members, "a".repeat(most))).isEmpty();

    List<Finding> findings = findings(kind, at, members, "a".repeat(most + 1));

    assertThat(Fixtures.verdicts(findings))
        .containsExactly(severity + " name.too-long at metadata.name");
    assertThat(findings.get(0).message())
        .startsWith("The name has " + (most + 1) + " characters and may have " + most + ": ");
    assertThat(findings.get(0).fix()).isEqualTo("Shorten the name by 1 character.");
  }

  @Test
  void aHashNameIsDeniedOnceNoReleaseCanRunIt() {
    String hash = "{groupIdentity: Hash}";

    assertThat(findings(EveryKind.LWS_WORKER, "/spec", hash, "a".repeat(43)))
        .noneMatch(Finding::denies);
    assertThat(findings(EveryKind.LWS_WORKER, "/spec", hash, "a".repeat(44)))
        .anyMatch(Finding::denies);
  }

  @Test
  void aTrainJobsNameIsMeasuredWithItsRuntimesJobsAndAGeneratedSuffix() {
    String yaml =
        TrainerSamples.runtime("{torch: {}}", TrainerSamples.PLAIN_NODE)
            + TrainerSamples.trainJob(
                "{generateName: " + "a".repeat(43) + "}", "trainer: {numNodes: 16}");

    assertThat(Fixtures.findings(yaml))
        .map(finding -> finding.field() + ": " + finding.message())
        .containsExactly(
            "metadata.generateName: The name has 48 characters and may have 47: JobSet appends \"-node-0-15-xxxxx\" to name a pod, which is refused above 63 characters.");
  }

  @ParameterizedTest(name = "{0} named {3} with {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LWS_WORKER        | /spec                    | {}                          | llama-3.1 | name.invalid at metadata.name
          JOB_SET           | /spec                    | {}                          | 70b       | name.invalid at metadata.name
          MPI_JOB           | /spec                    | {}                          | 70b       | name.invalid at metadata.name
          DEPLOYMENT        | /spec                    | {}                          | 3.1       | ''
          DEPLOYMENT        | /spec                    | {}                          | Chat      | name.invalid at metadata.name
          JOB               | /spec                    | {}                          | v3.1      | ''
          JOB               | /spec                    | {completionMode: Indexed}   | v3.1      | name.invalid at metadata.name
          JOB_SET           | /spec/replicatedJobs/0   | {name: 0a}                  | a         | ''
          JOB_SET           | /spec/replicatedJobs/0   | {name: Workers}             | a         | name.invalid at spec.replicatedJobs[0].name
          JOB_SET           | /spec                    | {network: {subdomain: a.b}} | a         | name.invalid at spec.network.subdomain
          JOB_SET           | /spec | {successPolicy: {targetReplicatedJobs: [b]}}   | a         | name.unknown-job at spec.successPolicy.targetReplicatedJobs[0]
          RAY_CLUSTER       | /spec/workerGroupSpecs/0 | {groupName: gpuGroup.1}     | a         | ''
          RAY_CLUSTER       | /spec/workerGroupSpecs/0 | {groupName: gpu_group}      | a         | name.invalid at spec.workerGroupSpecs[0].groupName
          DISAGGREGATED_SET | /spec/roles/1            | {name: a}                   | a         | name.duplicate at spec.roles[1].name
          """)
  void aNameMustSuitWhatIsMadeFromIt(
      EveryKind kind, String at, String members, String name, String verdict) {
    assertThat(Fixtures.verdicts(findings(kind, at, members, name)))
        .isEqualTo(verdict.isEmpty() ? List.of() : List.of("deny " + verdict));
  }

  private static List<Finding> findings(
      EveryKind kind, String pointer, String members, String name) {
    ObjectNode object = kind.around(Fixtures.tree(TemplateFault.template("", "")));
    ((ObjectNode) object.at(pointer)).setAll(Fixtures.tree(members));
    object.withObjectProperty("metadata").put("name", name);
    return Fixtures.findings(object.toString());
  }
}
