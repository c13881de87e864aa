package io.podmuster.stamp;

import static io.podmuster.stamp.TestPod.hashLeader;
import static io.podmuster.stamp.TestPod.leader;
import static io.podmuster.stamp.TestPod.worker;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Pods;
import io.podmuster.testing.Admit;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Provider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LwsStandInTest {
  @ParameterizedTest(name = "replacementGate {0}")
  @CsvSource({"none,false,false,''", "hash,false,true,''", "all,true,true,-100"})
  void gatesTheLeadersThatTheControllerWillRelease(
      String setting, boolean ordinal, boolean hash, String cost) {
    String settings = "lws: {replacementGate: " + setting + "}";
    Field hashLeader = hashLeader(2).admitted(settings);

    assertThat(Pods.hasGate(leader(0, 2).admitted(settings), LwsKeys.REPLACEMENT_GATE))
        .isEqualTo(ordinal);
    assertThat(Pods.hasGate(hashLeader, LwsKeys.REPLACEMENT_GATE)).isEqualTo(hash);
    assertThat(hashLeader.annotation("controller.kubernetes.io/pod-deletion-cost").text())
        .isEqualTo(cost);
    assertThat(Pods.gates(worker(1, 2).admitted(settings))).isEmpty();
  }

  @ParameterizedTest(name = "level {0} of {1}")
  @CsvSource({
    "lws,vllm-65c8,vllm-65c8-lws,''",
    "replica,vllm-65c8,vllm-65c8-0-5c5f,2",
    "true,'',vllm-0-5c5f,2",
    "role,vllm-65c8.x7k2p,vllm-65c8.x7k2p-0-worker-5c5f,1"
  })
  void linksToLwsOwnNativeGroupAndOnlyHoldsThePod(
      String level, String workload, String podGroup, String rank) {
    Field pod =
        worker(2, 3)
            .gang("replica")
            .annotation("~/workload-aware-scheduling", level)
            .annotation("~/workload-name", workload)
            .admitted("lws: {provider: kubernetes}");

    assertThat(Provider.KUBERNETES.scheduler().groupNameOn(pod).text()).isEqualTo(podGroup);
    assertThat(pod.annotation(Keys.POD_GROUP_NAME).text()).isEqualTo(podGroup);
    assertThat(pod.annotation(LwsKeys.WORKLOAD_NAME).text()).isEqualTo(workload);
    assertThat(pod.label(Keys.RANK).text()).isEqualTo(rank);
    assertThat(Pods.gates(pod)).containsExactly(Keys.POD_GROUP_GATE);
  }

  @Test
  void underVolcanoEveryPodNamesItsReplicasGroup() {
    Field pod = leader(3, 2).admitted("lws: {provider: volcano, replacementGate: all}");

    assertThat(Provider.VOLCANO.scheduler().groupNameOn(pod).text()).isEqualTo("vllm-3-5c5f");
    assertThat(Pods.gates(pod)).containsExactly(LwsKeys.REPLACEMENT_GATE, Keys.POD_GROUP_GATE);
  }

  @ParameterizedTest
  @CsvSource({"kubernetes,rack", "none,replica"})
  void refusesAPodWhoseGroupCannotBeNamed(String provider, String level) {
    assertThat(
            leader(0, 2)
                .annotation("~/workload-aware-scheduling", level)
                .refusal("lws: {provider: " + provider + "}"))
        .isEqualTo("lws.unusable-pod at metadata.annotations[~/workload-aware-scheduling]");
  }

  @Test
  void defaultsALeaderWorkerSetOnlyWhenStandingIn() {
    ObjectNode lws =
        Fixtures.tree(
            "{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, spec: {leaderWorkerTemplate: {restartPolicy: Default, restartBackoff: {capSeconds: 20}}}}");

    assertThat(Admit.created(lws).node()).isEqualTo(lws);
    assertThat(Admit.created(lws, "lws: {standIn: false, provider: volcano}").node())
        .isEqualTo(lws);
    assertThat(Admit.created(lws, "lws: {replacementGate: hash}").get("spec").node())
        .isEqualTo(
            Fixtures.tree(
                """
        replicas: 1
        leaderWorkerTemplate: {restartPolicy: None, restartBackoff: {baseSeconds: 10, capSeconds: 20}}
        rolloutStrategy: {type: RollingUpdate, rollingUpdateConfiguration: {maxUnavailable: 1, maxSurge: 0, partition: 0}}
        networkConfig: {subdomainPolicy: Shared}
        groupIdentity: Ordinal
        groupReplacementPolicy: PostTermination
        """));
  }
}
