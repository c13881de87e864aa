package io.podmuster.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Json;
import io.podmuster.judge.Examples;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Await;
import io.podmuster.testing.Command;
import io.podmuster.testing.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code podmuster audit} on objects that entered while there was no webhook. */
class AuditIT {
  @RegisterExtension static final E2e E2E = E2e.withoutPodmuster();

  private static final String BROKEN = Examples.of("dra.dangling-claim").bad();

  /** It waits for a claim template that does not exist. */
  private static final String POD_SPEC =
      "{resourceClaims: [{name: gpu, resourceClaimTemplateName: gone}], containers: [{name: a, image: a, resources: {claims: [{name: gpu}]}}]}";

  private static Run audit(Path kubeconfig, String... more) {
    return Run.podmuster(
        Stream.concat(Stream.of("audit", "--kubeconfig", kubeconfig.toString()), Stream.of(more))
            .toArray(String[]::new));
  }

  private static JsonNode audit() {
    return Json.parse(audit(E2E.testbed().kubeconfig(), "-n", E2E.namespace(), "-o", "json").out());
  }

  @AfterEach
  void removeWorkloads() {
    for (Kind kind : List.of(Lws.LEADER_WORKER_SET, Kinds.DEPLOYMENT, Kinds.JOB)) {
      E2E.api()
          .request("DELETE", E2E.api().path(kind, "") + "?propagationPolicy=Background")
          .succeeded();
    }
  }

  @Test
  void worksAsAKubectlPluginWithTheNamespaceOfAContext() {
    E2E.api().create(BROKEN);
    Path kubeconfig = E2E.testbed().access().writeKubeconfig();
    Map<String, String> environment =
        Map.of(
            "KUBECONFIG",
            kubeconfig.toString(),
            "PODMUSTER_NO_BUILD",
            "1",
            "PATH",
            Path.of("bin").toAbsolutePath() + ":" + System.getenv("PATH"));
    String kubectl = Command.tool("kubectl");
    Command.run(
            List.of(
                kubectl,
                "config",
                "set-context",
                "team",
                "--cluster=e2e",
                "--user=e2e",
                "--namespace=" + E2E.namespace()),
            environment,
            "")
        .succeeded();

    Command run =
        Command.run(List.of(kubectl, "podmuster", "audit", "--context", "team"), environment, "");
    assertThat(run.err()).isEmpty();
    assertThat(run.out())
        .startsWith(
            "LeaderWorkerSet "
                + E2E.namespace()
                + "/prefill: error: Container \"server\" uses claim \"gpu\"")
        .endsWith("Judged 1 object: 1 error, 0 warnings.\n");
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(audit(kubeconfig, "-A").out())
        .contains("LeaderWorkerSet " + E2E.namespace() + "/prefill: error:");
  }

  @Test
  void aFaultIsReportedOnTheTopWorkloadAlone() {
    E2E.api()
        .create(
            """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {replicas: 2, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: %s}}
        """
                .formatted(POD_SPEC));
    E2E.awaitPods(2, pod -> true);
    JsonNode report = audit();
    assertThat(report.get("findings").findValuesAsText("kind")).containsExactly("Deployment");
    assertThat(report.at("/summary/skippedObjects/judged through their owner").asInt())
        .isEqualTo(2);
  }

  @Test
  void aFinishedPodIsPassedOver() {
    E2E.api().create("{apiVersion: v1, kind: Pod, metadata: {name: done}, spec: " + POD_SPEC + "}");
    assertThat(audit().get("findings")).hasSize(1);
    E2E.api().patch(Kinds.POD, "done/status", "{\"status\": {\"phase\": \"Failed\"}}");
    assertThat(audit().get("findings")).isEmpty();
  }

  @Test
  void readsBeyondTheFirstPage() {
    int count = 501;
    IntStream.range(0, count)
        .parallel()
        .forEach(i -> E2E.api().create(BROKEN.replace("prefill", "w" + i)));
    assertThat(audit().at("/summary/errors").asInt()).isEqualTo(count);
  }

  @Test
  void needsOnlyToReadAndSaysWhatItMayNot() {
    E2E.api().create(BROKEN);
    E2E.api()
        .create(
            """
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}}
        ---
        {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader},
         rules: [{apiGroups: [leaderworkerset.x-k8s.io], resources: [leaderworkersets], verbs: [list]}]}
        ---
        {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: reader},
         roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}, subjects: [{kind: ServiceAccount, name: reader}]}
        """);
    Path kubeconfig = E2E.testbed().access().withToken(E2E.api().token("reader")).writeKubeconfig();
    Run run =
        Await.until(
            "the right to arrive",
            () -> audit(kubeconfig, "-n", E2E.namespace()),
            each -> each.out().contains("[dra.dangling-claim]"));
    assertThat(run.out())
        .contains("Cannot read jobs.batch: jobs.batch is forbidden", "Judged 1 object: 1 error");
    assertThat(run.exit()).isEqualTo(2);
  }

  @Test
  void aMisspeltNamespaceIsNoPass() {
    assertThat(audit(E2E.testbed().kubeconfig(), "-n", "tema-a"))
        .isEqualTo(new Run(2, "", "podmuster: there is no namespace \"tema-a\"\n"));
  }
}
