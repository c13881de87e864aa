package io.podmuster.e2e.cli;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Access;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Json;
import io.podmuster.judge.Catalogue;
import io.podmuster.judge.Examples;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Rule;
import io.podmuster.testing.Run;
import io.podmuster.testing.Scratch;
import io.podmuster.testing.Shared;
import io.podmuster.testing.TemplateFault;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** {@code podmuster check --cluster}, on a cluster with no webhook. */
class CheckClusterIT {
  @RegisterExtension static final E2e E2E = E2e.withoutPodmuster();

  private static final String DRY_RUN = "template.refused-by-api-server";
  private static final String WORKER = "spec.leaderWorkerTemplate.workerTemplate.spec";
  private static final Examples EXAMPLES = Examples.of(DRY_RUN);

  @TempDir Path folder;

  private Run check(Path kubeconfig, String namespace, String yaml) {
    Path file = Scratch.write(folder.resolve("in.yaml"), yaml);
    return Run.podmuster(
        "check",
        "--cluster",
        "--kubeconfig",
        kubeconfig.toString(),
        "-n",
        namespace,
        "-o",
        "json",
        file.toString());
  }

  private Run check(String yaml) {
    return check(E2E.testbed().kubeconfig(), E2E.namespace(), yaml);
  }

  private static List<String> findings(Run run) {
    return Json.parse(run.out())
        .get("findings")
        .valueStream()
        .map(finding -> finding.get("rule").asText() + " at " + finding.get("field").asText())
        .toList();
  }

  @Test
  void theApiServersVerdictLandsOnTheUsersField() {
    Run bad = check(EXAMPLES.bad());
    assertThat(findings(bad)).containsExactly(DRY_RUN + " at " + WORKER + ".hostAliases[0].ip");
    assertThat(Json.parse(bad.out()).at("/findings/0/line").asInt()).isEqualTo(8);
    assertThat(bad.out()).contains("must be a valid IP address");
    assertThat(bad.exit()).isEqualTo(1);
    assertThat(findings(check(EXAMPLES.good()))).isEmpty();
    assertThat(E2E.api().list(Kinds.POD_TEMPLATE)).isEmpty();
  }

  @Test
  void aValueThatTheApiServerCannotDecodeIsARefusalToo() {
    String yaml =
        EXAMPLES
            .good()
            .replace(
                "hostAliases: [{ip: 10.0.0.25, hostnames: [storage]}]", "dnsConfig: {searches: 5}");
    assertThat(findings(check(yaml)))
        .singleElement()
        .asString()
        .endsWith(" at " + WORKER + ".dnsConfig.searches");
  }

  @Test
  void aNamespaceThatDoesNotExistYetIsNoObstacle() {
    assertThat(findings(check(E2E.testbed().kubeconfig(), "not-yet", EXAMPLES.bad()))).hasSize(1);
  }

  @Test
  void aFaultThatABuiltInRuleExplainsIsReportedOnce() {
    String set =
        """
        {apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: a},
         spec: {leaderWorkerTemplate: {workerTemplate: %s}}}
        """;
    Stream<String> templates =
        Stream.concat(
            TemplateFault.ALL.stream().map(TemplateFault::template),
            Stream.of(
                TemplateFault.template("", "resources: {requests: {nvidia.com/gpu: 1}}"),
                TemplateFault.template(
                    "volumes: [{name: a, secret: {}}]",
                    "volumeMounts: [{name: a, mountPath: /a}]")));
    Stream<String> examples =
        Catalogue.of(REGISTRY).rules().stream()
            .map(Rule::id)
            .filter(id -> id.matches("(template|dra)\\..*") && !id.equals(DRY_RUN))
            .map(id -> Examples.of(id).bad());
    assertNoRefusal(
        check(
            Stream.concat(templates.map(set::formatted), examples)
                .collect(Collectors.joining("\n---\n"))));
    assertThat(findings(check(Examples.of("trainjob.unknown-patch-target").bad())))
        .singleElement()
        .asString()
        .startsWith("trainjob.unknown-patch-target");
  }

  @Test
  void aSecondFaultBesideAnExplainedOneIsStillReported() {
    String yaml =
        EXAMPLES.bad().replace("hostAliases:", "dnsPolicy: Nearest\n        hostAliases:");
    assertThat(findings(check(yaml)))
        .containsExactlyInAnyOrder(
            "template.invalid-policy at " + WORKER + ".dnsPolicy",
            DRY_RUN + " at " + WORKER + ".hostAliases[0].ip");
  }

  @Test
  void whatAnOperatorSuppliesIsNoFault() {
    assertThat(
            findings(
                check(
                    """
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: db}
        spec:
          selector: {matchLabels: {app: db}}
          volumeClaimTemplates: [{metadata: {name: data}}]
          template:
            metadata: {labels: {app: db}}
            spec: {containers: [{name: db, image: db:1, volumeMounts: [{name: data, mountPath: /data}]}]}
        """)))
        .isEmpty();
  }

  @Test
  void theDryRunRefusesNoGoodExampleOfAnyRule() {
    String all =
        Catalogue.of(REGISTRY).rules().stream()
            .map(rule -> Examples.of(rule.id()).good())
            .collect(Collectors.joining("\n---\n"));
    assertNoRefusal(check(all));
  }

  @Test
  void theDryRunRefusesNoUpstreamExample() {
    assertNoRefusal(
        Run.podmuster(
            "check",
            "--cluster",
            "--kubeconfig",
            E2E.testbed().kubeconfig().toString(),
            "-o",
            "json",
            Shared.path("upstream/examples").toString(),
            Shared.path("upstream/trainer-runtimes").toString()));
  }

  private static void assertNoRefusal(Run run) {
    JsonNode report = Json.parse(run.out());
    assertThat(report.at("/summary/judged").asInt()).isGreaterThan(50);
    assertThat(
            report
                .get("findings")
                .valueStream()
                .filter(finding -> finding.get("rule").asText().equals(DRY_RUN))
                .map(
                    finding ->
                        finding.get("name").asText()
                            + " "
                            + finding.get("field").asText()
                            + ": "
                            + finding.get("message").asText())
                // This API server runs without --allow-privileged.
                .filter(finding -> !finding.contains("securityContext.privileged")))
        .isEmpty();
    assertThat(report.at("/summary/skippedRules").findValuesAsText("rule")).doesNotContain(DRY_RUN);
  }

  @Test
  void liveObjectsAndTheInputAreLookedUpTogether() {
    String template =
        """
        {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: %s},
         spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}}}
        """;
    String workload = Examples.of("dra.dangling-claim").good();
    String missing = WORKER + ".resourceClaims[0].resourceClaimTemplateName";
    String deviceClass =
        "{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu.example.com}}\n---\n";
    assertThat(findings(check(deviceClass + workload)))
        .singleElement()
        .asString()
        .endsWith(missing);
    E2E.api().create(template.formatted("one-gpu"));
    assertThat(findings(check(deviceClass + template.formatted("other") + "---\n" + workload)))
        .as("the cluster has no devices, which only the fit rules mind")
        .allMatch(finding -> finding.startsWith("fit."));
  }

  @Test
  void withoutTheRightToDryRunTheSummarySaysSo() {
    E2E.api().create("{apiVersion: v1, kind: ServiceAccount, metadata: {name: nobody}}");
    Path kubeconfig = E2E.testbed().access().withToken(E2E.api().token("nobody")).writeKubeconfig();
    Run run = check(kubeconfig, E2E.namespace(), EXAMPLES.bad());
    assertThat(run.exit()).isZero();
    assertThat(Json.parse(run.out()).at("/summary/skippedRules"))
        .anyMatch(
            skipped ->
                skipped.get("rule").asText().equals(DRY_RUN)
                    && skipped
                        .get("reason")
                        .asText()
                        .contains("cannot create resource \"podtemplates\""));
  }

  @Test
  void aClusterThatDoesNotAnswerIsNoPass() {
    Access access = E2E.testbed().access();
    Path kubeconfig =
        new Access("https://127.0.0.1:" + Scratch.freePort(), access.caPem(), access.token())
            .writeKubeconfig();
    Run run = check(kubeconfig, "default", EXAMPLES.good());
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).startsWith("podmuster: ").contains("127.0.0.1").hasLineCount(1);
  }
}
