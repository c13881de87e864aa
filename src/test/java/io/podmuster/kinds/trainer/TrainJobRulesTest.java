package io.podmuster.kinds.trainer;

import static io.podmuster.testing.TrainerSamples.GPU_NODE;
import static io.podmuster.testing.TrainerSamples.PATCHED_POD;
import static io.podmuster.testing.TrainerSamples.PLAIN_NODE;
import static io.podmuster.testing.TrainerSamples.patches;
import static io.podmuster.testing.TrainerSamples.perNode;
import static io.podmuster.testing.TrainerSamples.runtime;
import static io.podmuster.testing.TrainerSamples.trainJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.podmuster.rules.Finding;
import io.podmuster.rules.Values;
import io.podmuster.testing.Fixtures;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TrainJobRulesTest {
  private static final String TORCH = runtime("{torch: {}}", PLAIN_NODE);
  private static final String PER_NODE = "spec.trainer.resourceClaimsPerNode";

  static Stream<Arguments> faults() {
    String invalid = "deny trainjob.invalid-claim-per-node at " + PER_NODE;
    String unknown = "deny trainjob.unknown-patch-target at ";
    String many =
        IntStream.range(0, 33)
            .mapToObj(i -> "{name: c" + i + ", resourceClaimTemplateName: t}")
            .collect(Collectors.joining(", "));
    return Stream.of(
        arguments(
            TORCH,
            patches("nodes", PLAIN_NODE),
            unknown
                + "spec.runtimePatches[0].trainingRuntimeSpec.template.spec.replicatedJobs[0].name",
            "Did you mean \"node\"? Name one of the runtime's jobs: node."),
        arguments(
            TORCH,
            patches("node", "containers: [{name: trainer}]"),
            unknown + PATCHED_POD + ".containers[0].name",
            "Name one of the runtime's containers: node."),
        arguments(
            TORCH,
            patches("node", "initContainers: [{name: fetch}]"),
            unknown + PATCHED_POD + ".initContainers[0].name",
            "Remove the entry: the runtime has no initContainers there."),
        arguments(
            TORCH,
            "podTemplateOverrides: [{targetJobs: [{name: worker}]}]",
            unknown + "spec.podTemplateOverrides[0].targetJobs[0].name",
            "Name one of the runtime's jobs: node."),
        arguments(TORCH, perNode("GPU", "t"), invalid + "[0].name", Values.DNS_LABEL),
        arguments(
            TORCH,
            perNode("gpu", "null"),
            invalid + "[0].resourceClaimTemplateName",
            "Set resourceClaimTemplateName."),
        arguments(
            "",
            perNode("gpu", "a/b"),
            invalid + "[0].resourceClaimTemplateName",
            Values.DNS_SUBDOMAIN),
        arguments(
            TORCH,
            perNode("gpu", "t}, {name: gpu, resourceClaimTemplateName: u"),
            invalid + "[1].name",
            "Rename or remove one of them."),
        arguments(
            "", "trainer: {resourceClaimsPerNode: [" + many + "]}", invalid, "List at most 32."),
        arguments(
            "",
            "trainer: {resourcesPerNode: {claims: [{name: gpu}]}}",
            "deny trainjob.claims-in-resources at spec.trainer.resourcesPerNode.claims",
            "Use spec.trainer.resourceClaimsPerNode (Trainer 2.4 with the feature gate TrainJobDynamicResourceAllocation), or declare the claims in the runtime."),
        arguments(
            runtime("null", PLAIN_NODE),
            perNode("gpu", "t"),
            "warn trainjob.ignored-per-node at " + PER_NODE,
            "Use a runtime that has one, or set this through spec.runtimePatches."),
        arguments(
            TORCH.replace("name: base", "name: bsae"),
            "",
            "warn trainjob.missing-runtime at spec.runtimeRef",
            "Did you mean \"bsae\"? Create the runtime first, or name one that exists."),
        arguments(
            TORCH.replace("name: base", "name: other")
                + TORCH.replace("kind: Training", "kind: ClusterTraining"),
            "",
            "warn trainjob.missing-runtime at spec.runtimeRef",
            "Set runtimeRef.kind to ClusterTrainingRuntime: there is one of that name."),
        arguments(
            runtime(
                "{torch: {}}",
                "containers: [{name: node, image: a, resources: {requests: {cpu: 8}}}]"),
            "trainer: {resourcesPerNode: {limits: {cpu: 4}}}",
            "deny template.invalid-resources at spec.trainer.resourcesPerNode.limits[cpu]",
            "Lower the request or raise the limit."));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("faults")
  void reportsOneFindingWithItsFix(String runtime, String spec, String verdict, String fix) {
    List<Finding> findings = Fixtures.findings(runtime + trainJob(spec));

    assertThat(Fixtures.verdicts(findings)).containsExactly(verdict);
    assertThat(findings.get(0).fix()).isEqualTo(fix);
  }

  @ParameterizedTest(name = "Trainer \"{0}\"")
  @CsvSource({"'', 1", "2.3, 1", "v2.3.1, 1", "2.4, 0", "v2.10.0-rc.1, 0", "3.0, 0"})
  void claimsAreLostThroughResourcesPerNodeOnlyBeforeTheFix(String version, int warnings) {
    String yaml =
        runtime("{torch: {}}", GPU_NODE)
            + trainJob("trainer: {resourcesPerNode: {requests: {cpu: 1}}}");

    assertThat(Fixtures.verdicts(Fixtures.findings(yaml, "trainer: {version: '" + version + "'}")))
        .isEqualTo(
            Collections.nCopies(
                warnings, "warn trainjob.claims-lost at spec.trainer.resourcesPerNode"));
  }

  static Stream<Arguments> ownClaims() {
    String use = "[{name: %s, resources: {claims: [{name: gpu}]}}]";
    String claim = perNode("gpu", "t");
    return Stream.of(
        arguments("2.4", trainJob(claim), PER_NODE),
        arguments(
            "2.4",
            trainJob(patches("node", "resourceClaims: [{name: nic, resourceClaimName: n}]")),
            PATCHED_POD + ".resourceClaims"),
        arguments(
            "2.4",
            trainJob(patches("node", "containers: " + use.formatted("node"))),
            PATCHED_POD + ".containers[0].resources.claims"),
        arguments(
            "2.4",
            trainJob(patches("node", "initContainers: " + use.formatted("fetch"))),
            PATCHED_POD + ".initContainers[0].resources.claims"),
        arguments("2.4", trainJob("trainer: {resourceClaimsPerNode: []}"), ""),
        arguments("2.4", trainJob("{name: tune, uid: admitted}", claim), ""),
        arguments("2.3", trainJob(claim), ""),
        arguments("", trainJob(claim), ""));
  }

  @ParameterizedTest(name = "Trainer \"{0}\": {1}")
  @MethodSource("ownClaims")
  void onlyATrainJobsOwnClaimsNeedTheGate(String version, String trainJob, String field) {
    List<Finding> findings =
        Fixtures.findings(
            runtime("{torch: {}}", GPU_NODE) + trainJob, "trainer: {version: '" + version + "'}");

    assertThat(Fixtures.verdicts(findings))
        .filteredOn(verdict -> verdict.contains("claims-need-gate"))
        .isEqualTo(
            field.isEmpty() ? List.of() : List.of("warn trainjob.claims-need-gate at " + field));
  }

  @Test
  void theAdviceToUpgradeNamesTheGate() {
    assertThat(
            Fixtures.findings(TORCH + trainJob(perNode("gpu", "t")), "trainer: {version: '2.3'}"))
        .extracting(Finding::fix)
        .containsExactly(
            "Declare the claims in the runtime, or upgrade Trainer to 2.4 and turn on its feature gate TrainJobDynamicResourceAllocation.");
  }
}
