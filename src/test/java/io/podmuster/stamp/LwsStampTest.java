package io.podmuster.stamp;

import static io.podmuster.stamp.TestPod.env;
import static io.podmuster.stamp.TestPod.hashLeader;
import static io.podmuster.stamp.TestPod.leader;
import static io.podmuster.stamp.TestPod.worker;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.podmuster.json.Field;
import io.podmuster.json.JsonPatch;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kinds.lws.LwsStamp;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Pods;
import io.podmuster.settings.Settings;
import io.podmuster.testing.Admit;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LwsStampTest {
  private static final String TPU =
      "{containers: [{name: a, resources: {limits: {google.com/tpu: 4}}}]}";

  @Test
  void anOrdinalLeaderGetsIndexKeyAndVariables() {
    Field pod = leader(1, 4).admitted();

    assertThat(pod.label(LwsKeys.GROUP_INDEX).text()).isEqualTo("1");
    assertThat(pod.label(LwsKeys.GROUP_KEY).text())
        .isEqualTo("e6a61a33965cdc1b5d2bd5672fa0b88b1518a5a7");
    assertThat(env(pod, 0))
        .containsExactly(
            "LWS_LEADER_ADDRESS=vllm-1.vllm.default", "LWS_GROUP_SIZE=4", "LWS_WORKER_INDEX=0");
    assertThat(Pods.gates(pod)).isEmpty();
  }

  @Test
  void aHashLeadersIdentityFollowsFromItsRandomText() {
    TestPod given =
        hashLeader(8)
            .annotation("~/subgroup-size", "4")
            .annotation("~/subdomainPolicy", "UniquePerReplica");
    RandomGenerator counting =
        new Random() {
          private int next;

          @Override
          public int nextInt(int bound) {
            return next++;
          }
        };
    Mutation mutation =
        new Mutation(
            Kinds.POD,
            true,
            Field.ABSENT,
            "default",
            new JsonPatch(given.json),
            Known.context(Settings.DEFAULTS, ClusterView.BLIND));

    new LwsStamp(() -> counting).mutate(mutation);

    Field pod = mutation.object();
    assertThat(pod.label(LwsKeys.GROUP_KEY).text())
        .isEqualTo("c6da7bccdf722954dd7b0470ffb1e81e301267bc");
    assertThat(pod.label(LwsKeys.SUBGROUP_KEY).text())
        .isEqualTo("2a05d75a28ada4e83e2a0ea5d0222802c5f09192");
    assertThat(env(pod, 0))
        .first()
        .isEqualTo("LWS_LEADER_ADDRESS=vllm-c6da7bcc.vllm-c6da7bcc.default");
  }

  @Test
  void everyHashLeaderGetsAFreshKey() {
    assertThat(
            Stream.generate(() -> hashLeader(2).admitted().label(LwsKeys.GROUP_KEY).text())
                .limit(20))
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest(name = "worker {2} of {0} in subgroups of {1} is in subgroup {3}")
  @CsvSource({"8,4,3,0", "8,4,4,1", "9,4,4,0", "9,4,5,1", "3,1,2,2"})
  void subgroups(int size, String subgroupSize, int index, String expected) {
    assertThat(
            worker(index, size)
                .annotation("~/subgroup-size", subgroupSize)
                .admitted()
                .label(LwsKeys.SUBGROUP_INDEX)
                .text())
        .isEqualTo(expected);
  }

  @Test
  void exclusiveTermsJoinThoseOfTheTemplate() {
    Field pod =
        leader(0, 2)
            .annotation("~/exclusive-topology", "rack")
            .spec(
                "{affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}}")
            .admitted();

    assertThat(pod.get("spec", "affinity").node())
        .isEqualTo(
            Fixtures.tree(
                """
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: zone}
            - {topologyKey: rack, labelSelector: {matchExpressions: [{key: LABEL, operator: In, values: [KEY]}]}}
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: rack
              labelSelector: {matchExpressions: [{key: LABEL, operator: Exists}, {key: LABEL, operator: NotIn, values: [KEY]}]}
        """
                    .replace("LABEL", LwsKeys.GROUP_KEY)
                    .replace("KEY", "3026934fa959105a39223221cf76941a46fb01bb")));
  }

  @Test
  void termsOfTheTemplateOnTheSameTopologyKeyDoNotReplaceTheExclusiveOnes() {
    String own =
        "{requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack, labelSelector: {matchLabels: {app: cache}}}]}";
    Field pod =
        leader(0, 2)
            .annotation("~/exclusive-topology", "rack")
            .spec("{affinity: {podAffinity: %s, podAntiAffinity: %s}}".formatted(own, own))
            .admitted();

    assertThat(selectedLabels(pod, "podAffinity")).containsExactly("", LwsKeys.GROUP_KEY);
    assertThat(selectedLabels(pod, "podAntiAffinity")).containsExactly("", LwsKeys.GROUP_KEY);
  }

  @Test
  void aSubgroupIsExclusiveOnTheTopologyKeyOfItsGroupToo() {
    Field pod =
        leader(0, 2)
            .annotation("~/exclusive-topology", "rack")
            .annotation("~/subgroup-size", "2")
            .annotation("~/subgroup-exclusive-topology", "rack")
            .admitted();

    assertThat(selectedLabels(pod, "podAntiAffinity"))
        .containsExactly(LwsKeys.GROUP_KEY, LwsKeys.SUBGROUP_KEY);
  }

  @Test
  void exclusiveTermsThatAPodHasAreNotRepeated() {
    Field affinity =
        leader(0, 2).annotation("~/exclusive-topology", "rack").admitted().get("spec", "affinity");

    Field pod =
        leader(0, 2)
            .annotation("~/exclusive-topology", "rack")
            .spec("{affinity: " + affinity.node() + "}")
            .admitted();

    assertThat(pod.get("spec", "affinity").node()).isEqualTo(affinity.node());
  }

  /** The label of each required term's first expression. */
  private static List<String> selectedLabels(Field pod, String kind) {
    return pod
        .get("spec", "affinity", kind, "requiredDuringSchedulingIgnoredDuringExecution")
        .items()
        .stream()
        .map(term -> term.get("labelSelector", "matchExpressions").item(0).get("key").text())
        .toList();
  }

  @Test
  void variablesComeFirstAndRepeatsAreDropped() {
    Field pod =
        worker(2, 3)
            .annotation("~/leader-address", "there")
            .spec(
                """
        containers: [{name: a, env: [{name: X, value: one}, {name: LWS_GROUP_SIZE, value: '9'}, {name: X, value: two}]}]
        initContainers: [{name: b, env: [{name: Y, value: $(LWS_GROUP_SIZE)}], futureField: kept}]
        """)
            .admitted();

    assertThat(env(pod, 0))
        .containsExactly(
            "LWS_LEADER_ADDRESS=there", "LWS_GROUP_SIZE=3", "LWS_WORKER_INDEX=2", "X=one");
    assertThat(env(pod, 1)).hasSize(4).endsWith("Y=$(LWS_GROUP_SIZE)");
    assertThat(Pods.containers(pod).get(1).get("futureField").text()).isEqualTo("kept");
  }

  @Test
  void aStampedPodKeepsItsValuesAndALaterSidecarGetsThem() {
    TestPod stamped =
        hashLeader(2)
            .label("~/group-key", "abc")
            .label("~/group-index", "abc")
            .annotation("~/exclusive-topology", "rack")
            .spec(
                """
        containers:
          - {name: sidecar}
          - {name: a, env: [{name: LWS_LEADER_ADDRESS, value: theirs}, {name: LWS_GROUP_SIZE, value: '2'}, {name: LWS_WORKER_INDEX, value: '0'}]}
        """);

    assertThat(Admit.verdict(stamped.json, "", "CREATE").patch())
        .extracting(step -> step.get("path").asText())
        .containsExactly("/spec/containers/0/env");
    assertThat(env(stamped.admitted(), 0)).first().isEqualTo("LWS_LEADER_ADDRESS=theirs");
  }

  @Test
  void anUpdateIsNeverPatched() {
    assertThat(Admit.verdict(leader(0, 2).gang("replica").json, "", "UPDATE").patch()).isEmpty();
  }

  @Test
  void tpuContainersOfOnePodGetConsecutiveIdsAndPorts() {
    Field pod =
        worker(1, 2)
            .annotation("~/leader-requests-tpus", "true")
            .spec(
                """
        containers:
          - {name: a, resources: {limits: {google.com/tpu: 2}}}
          - {name: b, resources: {requests: {google.com/tpu: '2'}}}
        """)
            .admitted();

    assertThat(env(pod, 1))
        .endsWith(
            "TPU_WORKER_HOSTNAMES=vllm-0.vllm,vllm-0.vllm,vllm-0-1.vllm,vllm-0-1.vllm",
            "TPU_WORKER_ID=3",
            "TPU_NAME=vllm-0",
            "TPU_PROCESS_ADDRESSES=vllm-0.vllm:8476,vllm-0.vllm:8477,vllm-0-1.vllm:8476,vllm-0-1.vllm:8477",
            "TPU_PROCESS_PORT=8477");
  }

  @Test
  void aSubgroupIsATpuSliceOfItsOwn() {
    assertThat(env(worker(4, 5).annotation("~/subgroup-size", "2").spec(TPU).admitted(), 0))
        .contains("TPU_WORKER_HOSTNAMES=vllm-0-3.vllm,vllm-0-4.vllm", "TPU_WORKER_ID=1");
  }

  @Test
  void podsOfADisaggregatedSetLearnTheirRole() {
    Field pod =
        leader(0, 1)
            .label("disaggregatedset.x-k8s.io/name", "pd")
            .label("disaggregatedset.x-k8s.io/role", "decode")
            .admitted();

    assertThat(env(pod, 0)).endsWith("DISAGGREGATEDSET_NAME=pd", "DISAGGREGATEDSET_ROLE=decode");
  }

  static Stream<Arguments> unusable() {
    String size = "lws.unusable-pod at metadata.annotations[~/size]";
    return Stream.of(
        arguments("a size of 0", leader(0, 0), size),
        arguments("a size of 2^40", leader(0, 1).annotation("~/size", "1099511627776"), size),
        arguments("a size that is no number", leader(0, 1).annotation("~/size", "many"), size),
        arguments("a TPU slice too large to list", leader(0, Integer.MAX_VALUE).spec(TPU), size),
        arguments(
            "a subgroup size of 0",
            worker(1, 2).annotation("~/subgroup-size", "0"),
            "lws.unusable-pod at metadata.annotations[~/subgroup-size]"),
        arguments(
            "a name without an ordinal",
            worker(1, 2).name("stray"),
            "lws.unusable-pod at metadata.name"),
        arguments(
            "an env that is no list",
            leader(0, 1).spec("{containers: [{env: 7}]}"),
            "template.wrong-type at spec.containers[0].env"),
        arguments(
            "a container that is no object",
            leader(0, 1).spec("{containers: [7]}"),
            "template.wrong-type at spec.containers[0]"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("unusable")
  void refusesAndNamesTheField(String story, TestPod pod, String expected) {
    assertThat(pod.refusal("")).isEqualTo(expected);
  }
}
