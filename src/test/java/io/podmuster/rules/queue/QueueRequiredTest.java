package io.podmuster.rules.queue;

import static io.podmuster.testing.Known.REGISTRY;
import static io.podmuster.testing.Workloads.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.podmuster.json.Field;
import io.podmuster.judge.Judge;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Kind;
import io.podmuster.rules.Finding;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import io.podmuster.testing.Workloads;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The ways round a required queue, each beside the honest workload that looks most like it. */
class QueueRequiredTest {
  private static final String REQUIRED =
      "queue: {required: true, schedulers: {runai-scheduler: kai}}";
  private static final String PASSES = "";
  private static final String UNNAMED = "deny: names no queue";
  private static final String PINNED = "deny: sets nodeName";

  private static final String GPU =
      "initContainers: [{name: a, image: a, resources: {limits: {nvidia.com/gpu: 1}}}]";
  private static final String KUEUE = "labels: {kueue.x-k8s.io/queue-name: real}";
  private static final String KAI = "labels: {kai.scheduler/queue: real}";
  private static final String YUNIKORN = "annotations: {yunikorn.apache.org/queue: root.a}";
  private static final String VOLCANO = "annotations: {scheduling.volcano.sh/queue-name: real}";
  private static final String STORED = "uid: u, resourceVersion: '7'";

  private static final String QUEUES =
      """
      {apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: real}, status: {conditions: [{type: Active, status: "True"}]}}
      ---
      {apiVersion: scheduling.run.ai/v2, kind: Queue, metadata: {name: real}}
      ---
      {apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: real}}
      ---
      {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: gpu}, spec: {devices: {requests: [{name: a, exactly: {deviceClassName: gpu.nvidia.com}}]}}}
      ---
      {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu.nvidia.com}, spec: {extendedResourceName: example.org/card}}
      """;
  private static final String WITH_DEFAULT =
      QUEUES
          + "---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: default}}";
  private static final ClusterView CLUSTER = live(QUEUES, kind -> true);

  static Stream<Arguments> pods() {
    return Stream.of(
        arguments("", GPU, UNNAMED),
        arguments("", "", PASSES),
        arguments("", GPU.replace("limits", "requests"), UNNAMED),
        arguments("", "resourceClaims: [{name: a, resourceClaimName: gpu}]", UNNAMED),
        arguments(
            "",
            GPU.replace("nvidia.com/gpu", "deviceclass.resource.kubernetes.io/gpu.nvidia.com"),
            UNNAMED),
        arguments("", GPU.replace("nvidia.com/gpu", "example.org/card"), UNNAMED),
        arguments("", GPU.replace("nvidia.com/gpu", "rdma/hca"), PASSES),
        arguments(KAI, on("kai-scheduler"), PASSES),
        arguments(KAI, on("runai-scheduler"), PASSES),
        arguments(KAI, GPU, UNNAMED),
        arguments(KAI, on("binpack"), UNNAMED),
        arguments(KAI, on("yunikorn"), UNNAMED),
        arguments(KAI, on("scheduler-plugins-scheduler"), UNNAMED),
        arguments(KAI, on("kai-scheduler, nodeName: a"), PINNED),
        arguments(
            madeUp(KAI),
            on("kai-scheduler"),
            "deny: names KAI queue \"made-up\", which does not exist"),
        arguments(YUNIKORN, on("yunikorn"), PASSES),
        arguments(YUNIKORN, on("kai-scheduler"), UNNAMED),
        arguments(YUNIKORN, on("koord-scheduler"), UNNAMED),
        arguments(YUNIKORN, on("yunikorn, nodeName: a"), PINNED),
        arguments(VOLCANO, on("volcano"), PASSES),
        arguments(VOLCANO, on("binpack"), UNNAMED),
        arguments(VOLCANO, on("volcano, nodeName: a"), PINNED),
        arguments(
            madeUp(VOLCANO),
            on("volcano"),
            "deny: names Volcano queue \"made-up\", which does not exist"),
        arguments("annotations: {scheduling.k8s.io/group-name: a}", on("volcano"), PASSES),
        arguments("annotations: {scheduling.k8s.io/group-name: ''}", on("volcano"), UNNAMED),
        arguments(
            "annotations: {scheduling.k8s.io/group-name: a}", on("volcano, nodeName: a"), PINNED),
        arguments("labels: {quota.scheduling.koordinator.sh/name: a}", GPU, UNNAMED),
        arguments("labels: {podmuster.io/gang: workload}", on("volcano"), UNNAMED),
        arguments("labels: {podmuster.io/offload: a}", GPU, PASSES),
        arguments(
            "labels: {podmuster.io/offload: a, ray.io/node-type: redis-cleanup}", GPU, UNNAMED));
  }

  @ParameterizedTest(name = "{0} and {1}: {2}")
  @MethodSource("pods")
  void everyKindIsHeldToTheSameRule(String metadata, String spec, String verdict) {
    String template = Workloads.template(metadata, spec);
    for (String workload :
        List.of(
            Workloads.pod(metadata, spec),
            Workloads.job("", "", template),
            Workloads.deployment("", "", template),
            Workloads.statefulSet("", "", template),
            Workloads.lws("", "", template),
            daemonSet("", template),
            object("apps/v1", "ReplicaSet", "", "template: " + template),
            object("v1", "ReplicationController", "", "template: " + template))) {
      assertVerdict(judge(CLUSTER, "", workload), verdict, workload);
    }
  }

  static Stream<Arguments> workloads() {
    String pods = Workloads.template("", GPU);
    String pinned = Workloads.template("", GPU + ", nodeName: a");
    String marked =
        Workloads.template("annotations: {kueue.x-k8s.io/pod-suspending-parent: deployment}", GPU);
    String noQueue = "deny: names LocalQueue \"made-up\", which does not exist";
    String passedOver = "deny: Kueue has not held it back";
    String rayQueue = "labels: {volcano.sh/queue-name: real}";
    return Stream.of(
        arguments("a Job that Kueue suspended", job(KUEUE + ", uid: u", true, pods), PASSES),
        arguments("one that it let through", job(KUEUE + ", uid: u", false, pods), passedOver),
        arguments("a pod that it let through", Workloads.pod(KUEUE + ", uid: u", GPU), passedOver),
        arguments("a made-up LocalQueue", job(madeUp(KUEUE) + ", uid: u", false, pods), noQueue),
        arguments(
            "on a DaemonSet's pods",
            daemonSet("uid: u", Workloads.template(madeUp(KUEUE), GPU)),
            noQueue),
        arguments(
            "a Job with the mark of a held Deployment",
            job(madeUp(KUEUE) + ", uid: u", false, marked),
            noQueue),
        arguments(
            "a Deployment that waits for it",
            Workloads.deployment(madeUp(KUEUE) + ", uid: u", "", marked),
            PASSES),
        arguments("a Job that waits for it", job(madeUp(KUEUE) + ", uid: u", true, pods), PASSES),
        arguments(
            "a running Job whose queue is gone",
            job(madeUp(KUEUE) + ", " + STORED, false, pods),
            PASSES),
        arguments("a suspended Job with a node", job(KUEUE, true, pinned), PASSES),
        arguments("a Deployment with a node", Workloads.deployment(KUEUE, "", pinned), PINNED),
        arguments("a new pod with a node", Workloads.pod(KUEUE, GPU + ", nodeName: a"), PINNED),
        arguments(
            "a pod that KAI bound",
            Workloads.pod(KAI + ", " + STORED, on("kai-scheduler, nodeName: a")),
            PASSES),
        arguments(
            "a template that poses as one",
            daemonSet(
                "", Workloads.template(KAI + ", " + STORED, on("kai-scheduler, nodeName: a"))),
            PINNED),
        arguments(
            "a label on a DaemonSet's pods", daemonSet("", Workloads.template(KUEUE, GPU)), PASSES),
        arguments("a label on the DaemonSet alone", daemonSet(KUEUE, pods), UNNAMED),
        arguments(
            "an operator whose flag is unknown",
            Workloads.rayCluster(rayQueue, pods),
            "warn: names a Volcano queue, which its pods reach only if"),
        arguments(
            "and a made-up queue",
            Workloads.rayCluster(madeUp(rayQueue), pods),
            "deny: names Volcano queue"),
        arguments(
            "pods that name Volcano themselves",
            Workloads.rayCluster(rayQueue, Workloads.template("", on("volcano"))),
            PASSES),
        arguments(
            "only the leader on Volcano",
            object(
                "leaderworkerset.x-k8s.io/v1",
                "LeaderWorkerSet",
                VOLCANO,
                "leaderWorkerTemplate: {size: 2, leaderTemplate: %s, workerTemplate: %s}"
                    .formatted(Workloads.template("", "schedulerName: volcano"), pods)),
            UNNAMED));
  }

  @ParameterizedTest(name = "{0}: {2}")
  @MethodSource("workloads")
  void aKeyCountsWhereItsProgramHasASay(String story, String workload, String verdict) {
    assertVerdict(judge(CLUSTER, "", workload), verdict, story);
  }

  static Stream<Arguments> updates() {
    String pods = Workloads.template("", GPU);
    String none = Workloads.template("", "");
    String queued = KUEUE + ", " + STORED;
    String bound = on("kai-scheduler, nodeName: a");
    return Stream.of(
        arguments(
            "the label is removed", job(queued, true, pods), job(STORED, true, pods), UNNAMED),
        arguments(
            "from a bound pod",
            Workloads.pod(KAI + ", " + STORED, bound),
            Workloads.pod(STORED, bound),
            UNNAMED),
        arguments(
            "it becomes a made-up one",
            job(queued, true, pods),
            job(madeUp(queued), false, pods),
            "deny: names LocalQueue"),
        arguments("GPUs are added", daemonSet(STORED, none), daemonSet(STORED, pods), UNNAMED),
        arguments(
            "under a made-up label",
            Workloads.rayCluster(madeUp(queued), none),
            Workloads.rayCluster(madeUp(queued), pods),
            "deny: names LocalQueue"),
        arguments(
            "its user resumes it",
            job(madeUp(queued), true, pods),
            job(madeUp(queued), false, pods),
            "deny: names LocalQueue"),
        arguments("Kueue starts a Job", job(queued, true, pods), job(queued, false, pods), PASSES),
        arguments(
            "it evicts one whose queue is gone",
            job(madeUp(queued), false, pods),
            job(madeUp(queued), true, pods),
            PASSES),
        arguments(
            "an older DaemonSet is edited",
            daemonSet(STORED, pods),
            daemonSet(STORED, pods.replace("trainer:1", "trainer:2")),
            PASSES));
  }

  @ParameterizedTest(name = "{0}: {3}")
  @MethodSource("updates")
  void anUpdateMayNotLeaveTheQueues(String story, String before, String after, String verdict) {
    assertVerdict(judge(CLUSTER, before, after), verdict, story);
  }

  @Test
  void theDefaultQueueTakesNewJobsAndNotOneThatDropsItsLabel() {
    ClusterView cluster = live(WITH_DEFAULT, kind -> true);
    String pods = Workloads.template("", GPU);

    assertVerdict(judge(cluster, "", job("", false, pods)), PASSES, "new");
    assertVerdict(
        judge(cluster, job(KUEUE + ", " + STORED, true, pods), job(STORED, false, pods)),
        UNNAMED,
        "dropped");
  }

  @Test
  void aProgramThatIsNotInstalledHasNoQueues() {
    ClusterView bare = live("", kind -> false);

    assertVerdict(
        judge(bare, "", Workloads.pod(KUEUE, GPU)), "deny: Kueue, which is not installed", KUEUE);
    assertVerdict(
        judge(bare, "", Workloads.pod(KAI, on("kai-scheduler"))),
        "deny: KAI, which is not installed",
        KAI);
    assertVerdict(
        judge(bare, "", Workloads.pod(VOLCANO, on("volcano"))),
        "deny: Volcano, which is not installed",
        VOLCANO);
  }

  @Test
  void filesAndUnreadKindsDoNotProveThatAQueueIsMissing() {
    for (ClusterView view : List.of(ClusterView.BLIND, Fixtures.view(QUEUES))) {
      assertVerdict(judge(view, "", Workloads.pod(madeUp(KUEUE), GPU)), PASSES, KUEUE);
      assertVerdict(judge(view, "", Workloads.pod(madeUp(KAI), on("kai-scheduler"))), PASSES, KAI);
      assertVerdict(
          judge(view, "", Workloads.pod(madeUp(VOLCANO), on("volcano"))), PASSES, VOLCANO);
    }
  }

  @Test
  void nothingIsRequiredInAnExcludedNamespace() {
    String settings =
        REQUIRED + "\nserver: {excludedNamespaces: [%s]}".formatted(Fixtures.NAMESPACE);

    assertThat(Fixtures.findings(daemonSet("", Workloads.template("", GPU)), settings)).isEmpty();
  }

  @Test
  void noOtherRuleJudgesADaemonSet() {
    String faulty =
        Workloads.template("labels: {podmuster.io/gang: all}", "resourceClaims: [{name: a}]");

    assertThat(Fixtures.findings(daemonSet("labels: {podmuster.io/gang: all}", faulty), REQUIRED))
        .isEmpty();
  }

  private static void assertVerdict(List<Finding> findings, String verdict, String story) {
    List<Finding> own =
        findings.stream().filter(finding -> finding.rule().equals("queue.required")).toList();
    if (verdict.equals(PASSES)) {
      assertThat(own).as(story).isEmpty();
      return;
    }
    String[] expected = verdict.split(": ", 2);
    assertThat(own).as(story).hasSize(1);
    assertThat(own.get(0).severity()).as(story).hasToString(expected[0]);
    assertThat(own.get(0).message()).as(story).contains(expected[1]);
  }

  private static List<Finding> judge(ClusterView cluster, String before, String after) {
    Judge judge = new Judge(Known.context(SettingsLoader.parse(REQUIRED), cluster));
    Field object = Fixtures.object(after);
    Kind kind = REGISTRY.kindOf(object).orElseThrow();
    return (before.isEmpty()
            ? judge.judge(kind, object, Fixtures.NAMESPACE)
            : judge.judgeUpdate(kind, object, Fixtures.object(before), Fixtures.NAMESPACE))
        .findings();
  }

  /** The objects as a cluster would show them, which knows what it serves. */
  private static ClusterView live(String objects, Predicate<Kind> served) {
    ClusterView files = objects.isEmpty() ? ClusterView.BLIND : Fixtures.view(objects);
    return new ForwardingView(files) {
      @Override
      public Served serves(Kind kind) {
        return served.test(kind) ? Served.YES : Served.NO;
      }
    };
  }

  private static String on(String scheduler) {
    return GPU + ", schedulerName: " + scheduler;
  }

  private static String madeUp(String metadata) {
    return metadata.replace("real", "made-up");
  }

  private static String job(String metadata, boolean suspended, String template) {
    return Workloads.job(metadata, "suspend: " + suspended, template);
  }

  private static String daemonSet(String metadata, String template) {
    return object("apps/v1", "DaemonSet", metadata, "template: " + template);
  }
}
