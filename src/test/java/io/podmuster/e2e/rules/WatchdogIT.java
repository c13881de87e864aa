package io.podmuster.e2e.rules;

import static io.podmuster.testing.Workloads.lws;
import static io.podmuster.testing.Workloads.object;
import static io.podmuster.testing.Workloads.pod;
import static io.podmuster.testing.Workloads.podGroup;
import static io.podmuster.testing.Workloads.template;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kube.Kinds;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.testing.Await;
import io.podmuster.testing.Workloads;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs in the observe profile, which has the fewest rights. */
class WatchdogIT {
  @RegisterExtension
  static final E2e e2e = E2e.withValues("{profile: observe, excludedNamespaces: [network]}");

  private static final String TOO_FEW = "gang.too-few-pods";
  private static final String CUT_SHORT = "gang.cut-short";
  private static final String UNKNOWN_LEVEL = "gang.unknown-level";
  private static final String BAD = template("labels: {podmuster.io/gang: all}", "");

  @Test
  void aChangeElsewhereBecomesOneEventThatARestartDoesNotRepeat() {
    e2e.api().create(podGroup("scheduling.x-k8s.io/v1alpha1", "minMember: 4"));
    e2e.api().create(lws("", "", template("labels: {scheduling.x-k8s.io/pod-group: work}", "")));
    e2e.api().create(lws("", "", BAD).replace("name: work", "name: witness"));
    awaitOpen(UNKNOWN_LEVEL, 1);

    e2e.api().patch(Coscheduling.POD_GROUP, "work", "{spec: {minMember: 9}}");
    JsonNode event = e2e.awaitEvent("work", TOO_FEW);
    assertThat(event.at("/involvedObject/kind").asText()).isEqualTo("LeaderWorkerSet");
    assertThat(event.path("message").asText())
        .contains("waits for 9 pods", "Fix: Lower the minimum to 4");
    awaitOpen(TOO_FEW, 1);

    e2e.podmuster().restart();
    awaitOpen(TOO_FEW, 1);
    e2e.api().patch(Coscheduling.POD_GROUP, "work", "{spec: {minMember: 4}}");
    awaitOpen(TOO_FEW, 0);
    assertThat(findings())
        .containsExactlyInAnyOrder(
            "LeaderWorkerSet/work " + TOO_FEW, "LeaderWorkerSet/witness " + UNKNOWN_LEVEL);
  }

  @Test
  void onlyTopWorkloadsThatWaitAreReported() {
    e2e.api()
        .create(
            object(
                "batch/v1",
                "CronJob",
                "",
                "schedule: '0 0 1 1 *', jobTemplate: {spec: {template: %s}}"
                    .formatted(BAD.replace("containers", "restartPolicy: Never, containers"))));
    String uid = e2e.api().get(Kinds.CRON_JOB, "work").at("/metadata/uid").asText();
    e2e.api()
        .create(
            Workloads.job(
                "ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: work, uid: %s, controller: true}]"
                    .formatted(uid),
                "suspend: true",
                BAD));
    e2e.api()
        .create(
            pod(
                "labels: {kueue.x-k8s.io/pod-group-name: g, podmuster.io/gang: all}",
                "schedulingGates: [{name: a.io/b}]"));
    e2e.api()
        .create(
            lws(
                "",
                "startupPolicy: LeaderReady",
                template("labels: {podmuster.io/gang: replica}", "")));
    awaitOpen(CUT_SHORT, 1);

    e2e.api()
        .patch(Lws.LEADER_WORKER_SET, "work/status", "{status: {replicas: 1, readyReplicas: 1}}");

    awaitOpen(CUT_SHORT, 0);
    Await.untilAsserted(
        () ->
            assertThat(findings())
                .containsExactlyInAnyOrder(
                    "CronJob/work " + UNKNOWN_LEVEL,
                    "Pod/work " + UNKNOWN_LEVEL,
                    "LeaderWorkerSet/work " + CUT_SHORT));
  }

  @Test
  void anExcludedNamespaceIsLeftAlone() {
    Api excluded = e2e.api().in("network").createNamespace();
    excluded.create(lws("", "", BAD));
    try {
      // One watch brings both objects, and one thread judges them in that order.
      e2e.api().create(lws("", "", BAD));
      awaitOpen(UNKNOWN_LEVEL, 1);

      assertThat(e2e.podmuster().replica().metrics()).doesNotContain("namespace=\"network\"");
      assertThat(excluded.list(Kinds.EVENT)).isEmpty();
    } finally {
      excluded.emptyNamespace();
    }
  }

  @Test
  void newSettingsAndNamespaceLabelsTakeEffect() {
    e2e.api().create(lws("", "", BAD));
    e2e.api()
        .create(
            lws("annotations: {exempt.podmuster.io/gang.unknown-level: a trial}", "", BAD)
                .replace("name: work", "name: exempt"));
    awaitOpen(UNKNOWN_LEVEL, 2);

    e2e.podmuster()
        .writeSettings(
            """
        server: {releasePods: false}
        policy:
          exemptable: [gang.*]
          namespaces: [{labels: {tier: sandbox}, rules: {gang.*: "off"}}]
        """);
    awaitOpen(UNKNOWN_LEVEL, 1);
    assertThat(e2e.api().dryRun(lws("", "", BAD).replace("name: work", "name: next")).message())
        .contains(UNKNOWN_LEVEL);

    e2e.api().patch(Kinds.NAMESPACE, e2e.namespace(), "{metadata: {labels: {tier: sandbox}}}");
    awaitOpen(UNKNOWN_LEVEL, 0);
    e2e.api().dryRun(lws("", "", BAD).replace("name: work", "name: next")).succeeded();
  }

  private static void awaitOpen(String rule, int workloads) {
    Await.until(
        "%d open findings of %s".formatted(workloads, rule),
        () ->
            e2e.podmuster()
                .replica()
                .metric(
                    "podmuster_open_findings",
                    "namespace=\"" + e2e.namespace() + "\"",
                    "rule=\"" + rule + "\""),
        value -> value == workloads);
  }

  /** Each Event once, leaving out what the queue rules say of the pod's incomplete Kueue keys. */
  private static List<String> findings() {
    return e2e.api().list(Kinds.EVENT).stream()
        .filter(
            event ->
                event.path("reason").asText().equals("Finding")
                    && !event.path("message").asText().startsWith("[queue."))
        .map(
            event ->
                "%s/%s %s"
                    .formatted(
                        event.at("/involvedObject/kind").asText(),
                        event.at("/involvedObject/name").asText(),
                        event.path("message").asText().replaceAll("^\\[(.*?)].*", "$1")))
        .toList();
  }
}
