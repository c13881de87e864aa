package io.podmuster.stamp;

import static io.podmuster.stamp.TestPod.leader;
import static io.podmuster.stamp.TestPod.worker;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kinds.flux.Flux;
import io.podmuster.kinds.kubeflow.Kubeflow;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Names;
import io.podmuster.kube.Pods;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.testing.Admit;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Provider;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.MethodSource;

class GangStampTest {
  private static final String INDEX = "batch.kubernetes.io/job-completion-index";
  private static final String KUBEFLOW = "training.kubeflow.org/";

  private static TestPod podOf(String kind) {
    return switch (kind) {
      case "LeaderWorkerSet" -> worker(2, 4);
      case "JobSet" ->
          new TestPod()
              .ownedBy(Kinds.JOB, "llama-node-1")
              .annotation(INDEX, "3")
              .label("jobset.sigs.k8s.io/jobset-name", "llama")
              .label("jobset.sigs.k8s.io/jobset-uid", "uid-0")
              .label("jobset.sigs.k8s.io/replicatedjob-name", "node")
              .label("jobset.sigs.k8s.io/job-index", "1");
      case "Job" -> new TestPod().ownedBy(Kinds.JOB, "score").annotation(INDEX, "3");
      case "MiniCluster" ->
          new TestPod()
              .ownedBy(Kinds.JOB, "sim")
              .annotation(INDEX, "3")
              .label("app", "flux-operator")
              .label("hpa-selector", "sim");
      case "Deployment" ->
          new TestPod().ownedBy(Kinds.REPLICA_SET, "web-79cb").label("pod-template-hash", "79cb");
      case "StatefulSet" -> new TestPod().ownedBy(Kinds.STATEFUL_SET, "db").name("db-1");
      case "RayCluster" ->
          new TestPod()
              .ownedBy(Ray.RAY_CLUSTER, "ray")
              .label("ray.io/node-type", "worker")
              .label("ray.io/group", "GPU_pool");
      case "MPIJob" ->
          new TestPod()
              .ownedBy(Kubeflow.MPI_JOB, "ring")
              .name("ring-worker-1")
              .label(KUBEFLOW + "job-name", "ring")
              .label(KUBEFLOW + "job-role", "worker");
      case "PyTorchJob" ->
          new TestPod()
              .ownedBy(Kubeflow.PYTORCH_JOB, "bert")
              .label(KUBEFLOW + "replica-type", "master")
              .label(KUBEFLOW + "replica-index", "0");
      default -> new TestPod().label(Keys.GANG_NAME, "pair").annotation(Keys.MIN_COUNT, "2");
    };
  }

  @Test
  void namesUnderKaiAreFrozenWithTheirNamespace() {
    Field pod =
        podOf("LeaderWorkerSet").gang("workload").spec("{schedulerName: kai-scheduler}").admitted();

    assertThat(pod.label(Keys.GROUP).text()).isEqualTo("vllm-e81e7c5c0e");
  }

  /** Running pods carry these names. A release that derived others would split their groups. */
  @ParameterizedTest(name = "{0} at level {1}")
  @CsvFileSource(resources = "/stamp/group-names.csv")
  void namesAreFrozenUnderEveryProvider(
      String kind, String level, String group, String role, String rank) {
    List.of(Provider.values())
        .forEach(
            provider -> {
              String scheduler = GangSample.scheduler(provider);
              Field pod =
                  podOf(kind).gang(level).spec("{schedulerName: " + scheduler + "}").admitted();

              String name = pod.label(Keys.GROUP).text();
              if (provider == Provider.KAI) {
                assertThat(name).isNotEqualTo(group).startsWith(group.replaceAll("[^-]+$", ""));
              } else {
                assertThat(name).isEqualTo(group);
              }
              assertThat(pod.label(Keys.ROLE).text()).isEqualTo(role);
              assertThat(pod.label(Keys.RANK).text()).isEqualTo(Objects.toString(rank, ""));
              assertThat(Provider.namedBy(pod)).containsExactly(provider);
              assertThat(provider.scheduler().groupNameOn(pod).text()).isEqualTo(name);
              assertThat(pod.annotation(Keys.PROVIDER).text()).isEqualTo(provider.toString());
              assertThat(Pods.gates(pod)).containsExactly(Keys.POD_GROUP_GATE);
            });
  }

  @Test
  void aReplicaSharesOneGroupAndAnotherRevisionDoesNot() {
    String ofLeader = group(leader(0, 3).gang("replica"));

    assertThat(group(worker(1, 3).gang("replica"))).isEqualTo(ofLeader);
    assertThat(group(leader(1, 3).gang("replica"))).isNotEqualTo(ofLeader);
    assertThat(group(leader(0, 3).gang("replica").label("~/template-revision-hash", "next")))
        .isNotEqualTo(ofLeader);
  }

  @Test
  void anMpiLauncherJoinsItsWorkersThoughAJobOwnsIt() {
    TestPod launcher =
        new TestPod()
            .ownedBy(Kinds.JOB, "ring-launcher")
            .label(KUBEFLOW + "operator-name", "mpi-operator")
            .label(KUBEFLOW + "job-name", "ring")
            .label(KUBEFLOW + "job-role", "launcher");

    assertThat(group(launcher.gang("workload"))).isEqualTo(group(podOf("MPIJob").gang("workload")));
  }

  @Test
  void longNamesStayApartWithinALabel() {
    List<String> groups =
        Stream.of("a", "b")
            .map(
                end ->
                    group(
                        new TestPod().ownedBy(Kinds.JOB, "x.".repeat(100) + end).gang("workload")))
            .toList();

    assertThat(groups).doesNotHaveDuplicates().allMatch(Names::isDnsLabel);
  }

  @Test
  void existingHoldsThePodForTheGroupItNames() {
    String name = "theirs." + "x".repeat(70);
    Field pod =
        new TestPod()
            .gang("existing")
            .annotation(Volcano.GROUP_NAME, name)
            .spec("{schedulingGates: [{name: other}]}")
            .admitted();

    assertThat(pod.annotation(Keys.POD_GROUP_NAME).text()).isEqualTo(name);
    assertThat(pod.annotation(Keys.PROVIDER).text()).isEqualTo("volcano");
    assertThat(pod.label(Keys.GROUP).text()).startsWith("theirs-x").matches(Names::isLabelValue);
    assertThat(Pods.gates(pod)).containsExactly("other", Keys.POD_GROUP_GATE);
  }

  @Test
  void aGroupThatTheOperatorGaveThePodIsKept() {
    Field pod =
        podOf("Job")
            .gang("workload")
            .spec("{schedulingGroup: {podGroupName: score-x7}}")
            .admitted();

    assertThat(pod.label(Keys.GROUP).text()).isEqualTo("score-x7");
    assertThat(Provider.KUBERNETES.scheduler().groupNameOn(pod).text()).isEqualTo("score-x7");
  }

  @Test
  void aCopyOfAStampedPodJoinsItsOwnGroup() {
    ObjectNode copy = (ObjectNode) podOf("Pod").gang("workload").admitted().node();
    copy.withObject("/metadata/labels").put(Keys.GANG_NAME, "other");

    assertThat(Provider.KUBERNETES.scheduler().groupNameOn(Admit.created(copy)).text())
        .startsWith("other-");
  }

  @Test
  void aPodWithANodeIsNeverGated() {
    assertThat(Pods.gates(podOf("Job").gang("workload").spec("{nodeName: n1}").admitted()))
        .isEmpty();
  }

  @Test
  void kueuesGroupAndCountServeAndKueueGetsTheRank() {
    Field bare =
        new TestPod()
            .gang("workload")
            .label(KueueKeys.POD_GROUP_NAME, "pair")
            .annotation(KueueKeys.POD_GROUP_TOTAL_COUNT, "2")
            .admitted();
    Field indexed =
        podOf("Job")
            .gang("workload")
            .annotation(KueueKeys.POD_GROUP_POD_INDEX_LABEL, Keys.RANK)
            .admitted();

    assertThat(bare.label(Keys.GROUP).text()).isEqualTo(group(podOf("Pod").gang("workload")));
    assertThat(indexed.label(KueueKeys.POD_GROUP_POD_INDEX).text()).isEqualTo("3");
  }

  @Test
  void aPodThatAsksForNothingIsLeftAlone() {
    assertThat(Admit.verdict(podOf("Job").json, "", "CREATE").patch()).isEmpty();
  }

  @Test
  void aMiniClustersServicesPodHasTheLabelButIsNoMember() {
    TestPod services =
        new TestPod().name("sim-services").ownedBy(Flux.MINI_CLUSTER, "sim").gang("workload");

    assertThat(services.admitted().node()).isEqualTo(services.json);
    assertThat(Fixtures.findings(services.json.toString())).isEmpty();
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        arguments(
            podOf("Job").gang("yes"), "gang.unknown-level at metadata.labels[podmuster.io/gang]"),
        arguments(
            podOf("Job").gang("workload").spec("{schedulerName: odd}"),
            "gang.unmapped-scheduler at spec.schedulerName"),
        arguments(
            podOf("Job").gang("existing"),
            "gang.no-group-named at spec.schedulingGroup.podGroupName"),
        arguments(
            podOf("Pod").gang("workload").spec("{schedulingGroup: {podGroupName: mine}}"),
            "gang.two-mechanisms at spec.schedulingGroup.podGroupName"),
        arguments(
            new TestPod().gang("workload"),
            "gang.no-identity at metadata.labels[podmuster.io/gang-name]"),
        arguments(
            podOf("Pod").gang("workload").annotation(Keys.MIN_COUNT, "0"),
            "gang.bad-min-count at metadata.annotations[podmuster.io/min-count]"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("refused")
  void refusesAPodThatCouldNotBeMendedLater(TestPod pod, String expected) {
    assertThat(pod.refusal("")).isEqualTo(expected);
  }

  private static String group(TestPod pod) {
    return pod.admitted().label(Keys.GROUP).text();
  }
}
