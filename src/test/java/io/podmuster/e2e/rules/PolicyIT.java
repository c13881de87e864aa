package io.podmuster.e2e.rules;

import static io.podmuster.testing.Workloads.job;
import static io.podmuster.testing.Workloads.lws;
import static io.podmuster.testing.Workloads.podGroup;
import static io.podmuster.testing.Workloads.template;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.E2e;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PolicyIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final String BAD = template("labels: {podmuster.io/gang: all}", "");
  private static final String GANG =
      "labels: {podmuster.io/gang: %s}, annotations: {podmuster.io/min-count: '%d'}";

  @Test
  void ambiguousSchedulingIsRefusedWithEveryFault() {
    Answer answer =
        e2e.api()
            .dryRun(
                lws(
                    "",
                    "scheduling: {schedulingPolicy: {gang: {}}, replica: {}}",
                    template(GANG.formatted("replica", 4), "")));

    assertThat(answer.message())
        .contains(
            "[lws.scheduling-levels] spec.scheduling", "[gang.two-mechanisms] spec.scheduling");
  }

  @Test
  void scalingIsJudgedAsAnUpdate() {
    e2e.api().create(lws("", "replicas: 3", template(GANG.formatted("workload", 8), "")));

    assertThat(scale(1).message())
        .contains("gang.bad-min-count", "wait for 8 pods, but it has only 4");
    scale(2).succeeded();
    scale(0).succeeded();
  }

  @Test
  void anOwnerReferenceEvadesNothing() {
    String owned =
        "ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: a, uid: 1d, controller: true}]";

    assertThat(e2e.api().dryRun(job(owned, "", BAD)).message()).contains("gang.unknown-level");
    e2e.api()
        .as("system:kube-controller-manager", "system:masters")
        .dryRun(job(owned, "", BAD))
        .succeeded();
  }

  @Test
  void aWarningRestsOnTheCachedPodGroup() {
    e2e.api().create(podGroup("scheduling.x-k8s.io/v1alpha1", "minMember: 8"));
    String job =
        job("", "parallelism: 6", template("labels: {scheduling.x-k8s.io/pod-group: work}", ""));

    Await.untilAsserted(
        () ->
            assertThat(e2e.api().dryRun(job).warnings())
                .singleElement()
                .asString()
                .contains("[gang.too-few-pods] spec.parallelism"));
  }

  private static Answer scale(int replicas) {
    return e2e.api()
        .tryPatch(
            Lws.LEADER_WORKER_SET, "work/scale", "{spec: {replicas: %d}}".formatted(replicas));
  }
}
