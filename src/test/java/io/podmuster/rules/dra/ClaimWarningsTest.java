package io.podmuster.rules.dra;

import static io.podmuster.testing.TemplateFault.template;
import static io.podmuster.testing.TrainerSamples.claimTemplate;
import static io.podmuster.testing.TrainerSamples.gpus;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.rules.Finding;
import io.podmuster.settings.Severity;
import io.podmuster.testing.EveryKind;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.TrainerSamples;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ClaimWarningsTest {
  private static final String FROM_TEMPLATE =
      "resourceClaims: [{name: dev, resourceClaimTemplateName: one}]";
  private static final String SHARED = "resourceClaims: [{name: dev, resourceClaimName: one}]";
  private static final String USES = "resources: {claims: [{name: dev}]}";
  private static final String SOURCE = "spec.resourceClaims[0].resourceClaimTemplateName";
  private static final String CLASS =
      "---\n{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu.example.com}}\n";

  static Stream<Arguments> warnings() {
    String plain = template(FROM_TEMPLATE, USES);
    return Stream.of(
        arguments(
            "dra.missing-source",
            claimTemplate("two", gpus(2)),
            plain,
            SOURCE,
            "Namespace team-a has no ResourceClaimTemplate \"one\", so the pods stay Pending until it exists."),
        arguments(
            "dra.missing-device-class",
            CLASS
                + claimTemplate(
                    "one",
                    "{name: a, firstAvailable: [{name: x, deviceClassName: gpu.example.com}, {name: y, deviceClassName: old}]}"),
            plain,
            SOURCE,
            "ResourceClaimTemplate \"one\" asks for DeviceClass \"old\", which does not exist, so the pods are unschedulable."),
        arguments(
            "dra.too-many-devices",
            claimTemplate("one", gpus(33)),
            plain,
            SOURCE,
            "ResourceClaimTemplate \"one\" asks for 33 devices and a claim can hold 32, so the pods are unschedulable."),
        arguments(
            "dra.unknown-request",
            claimTemplate("one", gpus(1)),
            template(FROM_TEMPLATE, "resources: {claims: [{name: dev, request: gpus}]}"),
            "spec.containers[0].resources.claims[0].request",
            "Container \"main\" names request \"gpus\", which ResourceClaimTemplate \"one\" does not have, so it will start without the devices."),
        arguments(
            "dra.unused-claim",
            "",
            template(FROM_TEMPLATE, ""),
            "spec.resourceClaims[0]",
            "No container uses claim \"dev\", so its devices are allocated but nothing sees them."),
        arguments(
            "dra.double-gpus",
            claimTemplate("one", gpus(1)),
            template(FROM_TEMPLATE, "resources: {claims: [{name: dev}], limits: {amd.com/gpu: 1}}"),
            "spec.containers[0].resources.limits[amd.com/gpu]",
            "Container \"main\" asks for GPUs both through claim \"dev\" and as an extended resource. It gets both, or stays Pending if no node offers both."));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("warnings")
  void everyKindIsWarned(
      String rule, String others, String template, String field, String message) {
    for (EveryKind kind : EveryKind.values()) {
      List<Finding> findings = Fixtures.findings(others + "---\n" + kind.around(template));

      assertThat(Fixtures.verdicts(findings))
          .as("%s", kind)
          .containsExactly("warn " + rule + " at " + kind.path(field));
      assertThat(findings.get(0).message()).isEqualTo(message);
    }
  }

  static Stream<Arguments> harmless() {
    String nic = claimTemplate("one", "{name: gpu-nic, exactly: {deviceClassName: dranet}}");
    return Stream.of(
        arguments("nothing is known of templates", "", template(FROM_TEMPLATE, USES)),
        arguments("a network interface needs no container", nic, template(FROM_TEMPLATE, "")),
        arguments(
            "a network claim stands beside extended GPUs",
            nic,
            template(
                FROM_TEMPLATE, "resources: {claims: [{name: dev}], limits: {nvidia.com/gpu: 8}}")),
        arguments(
            "the extended GPUs are 0",
            claimTemplate("one", gpus(1)),
            template(
                FROM_TEMPLATE, "resources: {claims: [{name: dev}], limits: {nvidia.com/gpu: 0}}")),
        arguments("one pod has a claim to itself", "", template(SHARED, USES)),
        arguments(
            "a container names two requests",
            "",
            template(
                FROM_TEMPLATE,
                "resources: {claims: [{name: dev, request: a}, {name: dev, request: b}]}")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("harmless")
  void nothingIsSaidWhen(String story, String others, String template) {
    assertThat(Fixtures.findings(others + "---\n" + EveryKind.JOB.around(template))).isEmpty();
  }

  @ParameterizedTest(name = "{0} pods of a claim with {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2   | {}                                           | 2 pods share ResourceClaim "one" and so the same devices.
          2   | {allocation: {nodeSelector: {}}}             | 2 pods share ResourceClaim "one" and so the same devices.
          256 | {allocation: {devices: {}}}                  | ''
          257 | {allocation: {devices: {}}}                  | 257 pods share ResourceClaim "one". Only 256 can reserve it
          """)
  void podsThatShareAClaimAreCounted(int pods, String status, String message) {
    ObjectNode job = EveryKind.JOB.around(Fixtures.tree(template(SHARED, USES)));
    job.withObjectProperty("spec").put("parallelism", pods);

    List<Finding> findings = Fixtures.findings(claim("{name: one}", status) + job);

    assertThat(findings)
        .hasSize(message.isEmpty() ? 0 : 1)
        .allMatch(finding -> finding.message().startsWith(message));
  }

  @Test
  void aClaimThatIsBeingDeletedIsAsGoodAsMissing() {
    String yaml =
        claim("{name: one, deletionTimestamp: '2026-01-01T00:00:00Z'}", "{}")
            + EveryKind.POD.around(template(SHARED, USES));

    assertThat(Fixtures.findings(yaml))
        .map(Finding::message)
        .containsExactly("ResourceClaim \"one\" is being deleted, so new pods stay Pending.");
  }

  @Test
  void aClusterRuntimeHasNoNamespaceToLookIn() {
    String runtime =
        TrainerSamples.runtime("{}", TrainerSamples.GPU_NODE)
            .replace("kind: TrainingRuntime", "kind: ClusterTrainingRuntime");

    assertThat(Fixtures.findings(claimTemplate("other", gpus(1)) + runtime)).isEmpty();
  }

  @Test
  void aRuntimeIsDeniedADanglingClaimButMayLeaveTheSourceOpen() {
    assertThat(Fixtures.findings(EveryKind.RUNTIME.around(template("", USES))))
        .map(Finding::severity)
        .containsExactly(Severity.DENY);
    assertThat(
            Fixtures.findings(
                EveryKind.RUNTIME.around(template("resourceClaims: [{name: dev}]", USES))))
        .map(Finding::severity)
        .containsExactly(Severity.WARN);
  }

  private static String claim(String metadata, String status) {
    return "{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: "
        + metadata
        + ", status: "
        + status
        + "}\n---\n";
  }
}
