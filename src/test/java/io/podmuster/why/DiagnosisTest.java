package io.podmuster.why;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.podmuster.kinds.flux.Flux;
import io.podmuster.kinds.jobset.JobSets;
import io.podmuster.kinds.kubeflow.Kubeflow;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kinds.trainer.Trainer;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DiagnosisTest {
  private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
  private static final String GPUS =
      "containers: [{name: main, image: x, resources: {limits: {nvidia.com/gpu: 8}}}]";
  private static final String QUEUED = "labels: {kueue.x-k8s.io/queue-name: training}";
  private static final String GATED = "schedulingGates: [{name: podmuster.io/pod-group}]";
  private static final String STAMP =
      "annotations: {podmuster.io/provider: coscheduling, podmuster.io/pod-group-name: g}";
  private static final String RUNNING = "spec: {nodeName: n}, status: {phase: Running}";
  private static final String NODES = node("a", "") + node("b", "");
  private static final String NO_PODS = object("v1", "Pod", "unrelated", "", RUNNING);
  private static final String QUEUE =
      object("kueue.x-k8s.io/v1beta2", "LocalQueue", "training", "", "spec: {clusterQueue: shared}")
          + object(
              "kueue.x-k8s.io/v1beta2",
              "ClusterQueue",
              "shared",
              "",
              "spec: {namespaceSelector: {}, resourceGroups: [{coveredResources: [nvidia.com/gpu], flavors: [{name: f, resources: [{name: nvidia.com/gpu, nominalQuota: 16}]}]}]}, status: {admittedWorkloads: 1, pendingWorkloads: 2}");

  private static String object(
      String apiVersion, String kind, String name, String metadata, String rest) {
    return "---\n{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: team-a, uid: %s-%s, resourceVersion: '1', %s}, %s}\n"
        .formatted(apiVersion, kind, name, kind, name, metadata, rest);
  }

  private static String ownedBy(String apiVersion, String kind, String name) {
    return "ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s-%s, controller: true}]"
        .formatted(apiVersion, kind, name, kind, name);
  }

  private static String node(String name, String spec) {
    return object(
        "v1", "Node", name, "", "spec: {" + spec + "}, status: {allocatable: {nvidia.com/gpu: 8}}");
  }

  private static String job(int pods, String metadata, String spec) {
    return object(
        "batch/v1",
        "Job",
        "train",
        metadata,
        "spec: {parallelism: %d, template: {spec: {restartPolicy: Never, %s}}, %s}"
            .formatted(pods, GPUS, spec));
  }

  private static String pods(int count, String metadata, String rest) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                object(
                    "v1",
                    "Pod",
                    "train-" + i,
                    ownedBy("batch/v1", "Job", "train") + ", " + metadata,
                    rest))
        .collect(Collectors.joining());
  }

  private static String podGroup(String name, int minimum) {
    return object(
        "scheduling.x-k8s.io/v1alpha1", "PodGroup", name, "", "spec: {minMember: " + minimum + "}");
  }

  private static String workload(String metadata, String spec, String status) {
    return object(
        "kueue.x-k8s.io/v1beta2",
        "Workload",
        "job-train",
        ownedBy("batch/v1", "Job", "train") + ", " + metadata,
        "spec: {queueName: training, podSets: [{name: main}], %s}, status: {%s}"
            .formatted(spec, status));
  }

  private static String event(String type, String reason, String message) {
    return object(
        "v1",
        "Event",
        reason,
        "",
        "type: %s, reason: %s, message: \"%s\", lastTimestamp: '2026-01-01T11:55:00Z', involvedObject: {kind: Job, name: train, uid: Job-train}"
            .formatted(type, reason, message));
  }

  private static Diagnosis diagnose(String yaml) {
    return Diagnosis.of(
        Fixtures.object(yaml), Known.context(Settings.DEFAULTS, Fixtures.view(yaml)), NOW, Map::of);
  }

  static Stream<Arguments> situations() {
    String two = job(2, "", "");
    String queued = job(2, QUEUED, "suspend: true");
    String pending = "spec: {" + GPUS + "}";
    String tainted = "taints: [{key: %s, effect: NoSchedule}]";
    return Stream.of(
        arguments(
            pods(2, "", RUNNING) + two, "Running: all 2 pods are running; there is nothing to do."),
        arguments(
            NO_PODS + job(0, "", ""), "Idle: Job train asks for no pods; scale it up to run it."),
        arguments(
            object(
                "batch/v1",
                "Job",
                "train",
                "",
                "status: {conditions: [{type: Failed, status: 'True', reason: DeadlineExceeded}]}"),
            "Finished: Job train has failed (DeadlineExceeded); read the logs, and submit it again."),
        arguments(
            NO_PODS + job(2, "", "suspend: true"),
            "Not yet: Job train is suspended; set spec.suspend to false."),
        arguments(
            NO_PODS + QUEUE + job(4, QUEUED, "suspend: true"),
            "Never: the Job needs 32 nvidia.com/gpu; queue training can never offer more than 16 (flavor f); ask for less, name a larger queue, or ask an administrator to raise the quota of ClusterQueue shared."),
        arguments(
            NO_PODS + QUEUE + workload("", "", "") + queued,
            "Not yet: the workload waits for quota in queue training; wait for other workloads to finish, or ask for less."),
        arguments(
            NO_PODS + QUEUE.replace("clusterQueue:", "stopPolicy: Hold, clusterQueue:") + queued,
            "Not yet: LocalQueue training has stopPolicy Hold, so Kueue admits nothing from it for now; wait until an administrator opens the queue again, or name another."),
        arguments(
            workload(
                    "",
                    "",
                    "conditions: [{type: QuotaReserved, status: 'False', reason: ExceedsMaxQuota, message: too big}]")
                + queued,
            "Never: Kueue finds that queue training cannot hold the workload (too big); ask for less, or name another queue."),
        arguments(
            workload("", "active: false", "") + queued,
            "Never: Kueue's Workload job-train is deactivated; see its Events for the reason, then set its spec.active to true."),
        arguments(
            workload("annotations: {kueue.x-k8s.io/admission-gated-by: example.com/budget}", "", "")
                + queued,
            "Not yet: Kueue reserves nothing while kueue.x-k8s.io/admission-gated-by lists example.com/budget; check that this controller is running, or remove it from the annotation."),
        arguments(
            workload(
                    "",
                    "",
                    "conditions: [{type: QuotaReserved, status: 'True'}], admissionChecks: [{name: provision, state: Pending}]")
                + queued,
            "Not yet: Workload job-train has its quota and waits for admission check provision; wait, or ask whoever runs the queue's checks."),
        arguments(
            NO_PODS + event("Warning", "FailedCreate", "exceeded quota") + two,
            "Not yet: no pod exists, since creating one failed (exceeded quota); remove that obstacle, and the controller will try again."),
        arguments(
            podGroup("other", 1) + pods(2, STAMP, "spec: {" + GATED + "}") + two,
            "Not yet: PodGroup g does not exist; create it, or check the controller that should."),
        arguments(
            podGroup("g", 2) + pods(2, STAMP, "spec: {" + GATED + "}") + two,
            "Not yet: pod train-0 is still gated although its PodGroup exists; check that Podmuster's controller is running, or run podmuster release -n team-a."),
        arguments(
            pods(2, "", "spec: {schedulingGates: [{name: example.com/x}]}") + two,
            "Not yet: pod train-0 is behind gate example.com/x; find the controller that set it, which must lift it."),
        arguments(
            podGroup("g", 3) + pods(2, STAMP, pending) + two,
            "Never: PodGroup g needs 3 pods and has 2, which is all that the workload makes; lower the minimum, or add pods to the group."),
        arguments(
            podGroup("g", 2) + pods(1, STAMP, pending) + two,
            "Not yet: PodGroup g needs 2 pods and has 1; if that lasts, see why its controller does not create the others."),
        arguments(
            pods(1, STAMP, pending) + podGroup("g", 2),
            "Not yet: PodGroup g needs 2 pods and has 1; create the others, unless a controller is about to."),
        arguments(
            NODES + pods(2, "", pending.replace("8", "9")) + two,
            "Never on today's nodes: pod train-0 fits no node: it asks for 9 nvidia.com/gpu, and no node has more than 8; ask for less in each pod, or select larger nodes."),
        arguments(
            NODES
                + event("Normal", "TriggeredScaleUp", "")
                + pods(2, "", pending.replace("8", "9"))
                + two,
            "Not yet: pod train-0 fits no node: it asks for 9 nvidia.com/gpu, and no node has more than 8; wait for the nodes that the autoscaler is adding."),
        arguments(
            node("a", tainted.formatted("spot")) + pods(2, "", pending) + two,
            "Never on today's nodes: pod train-0 fits no node: every node has a taint that it does not tolerate (spot:NoSchedule); add a toleration if those nodes are meant for this workload."),
        arguments(
            node("a", tainted.formatted("node.kubernetes.io/unschedulable"))
                + pods(2, "", pending)
                + two,
            "Not yet: pod train-0 needs 8 nvidia.com/gpu, and the nodes that match have 0 free at best, since some are out of service; have the nodes or devices that are cordoned or unwell brought back, or add nodes, and check that scheduler default-scheduler is running, since it has said nothing."),
        arguments(
            NODES + podGroup("g", 3) + pods(3, STAMP, pending) + job(3, "", ""),
            "Never on today's nodes: the gang needs 24 nvidia.com/gpu; the 2 nodes that match can hold 16; run fewer or smaller pods, or let them use more nodes."),
        arguments(
            NODES
                + pods(
                    3,
                    "",
                    pending
                        + ", status: {conditions: [{type: PodScheduled, message: '0/2 nodes are available: 2 Insufficient nvidia.com/gpu. preemption: none'}]}")
                + job(3, "", ""),
            "Not yet: the scheduler cannot place pod train-0 (0/2 nodes are available: 2 Insufficient nvidia.com/gpu); ask for less or add nodes if that lasts, since no other workload uses the nodes that match."),
        arguments(
            pods(
                    2,
                    "",
                    "spec: {nodeName: a}, status: {containerStatuses: [{name: main, state: {waiting: {reason: ImagePullBackOff}}}]}")
                + two,
            "Not yet: in pod train-0, container main is in ImagePullBackOff; see that pod's Events and logs."),
        arguments(
            two,
            "Cannot tell: the pods could not be read; ask for the right to list pods in team-a."));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("situations")
  void concludes(String yaml, String conclusion) {
    Diagnosis diagnosis = diagnose(yaml);

    assertThat(diagnosis.conclusion()).isEqualTo(conclusion);
    assertThat(diagnosis.never()).isEqualTo(conclusion.startsWith("Never"));
  }

  @Test
  void blamesAMissingClaimTemplateWhateverThePolicy() {
    String yaml =
        NO_PODS
            + object("resource.k8s.io/v1", "ResourceClaimTemplate", "other", "", "spec: {}")
            + job(1, "", "")
                .replace(
                    "restartPolicy:",
                    "resourceClaims: [{name: c, resourceClaimTemplateName: absent}], restartPolicy:");

    Diagnosis diagnosis =
        Diagnosis.of(
            Fixtures.object(yaml),
            Known.context(SettingsLoader.parse("rules: {dra.*: off}"), Fixtures.view(yaml)),
            NOW,
            Map::of);

    assertThat(diagnosis.tree()).doesNotContain("Findings");
    assertThat(diagnosis.conclusion()).startsWith("Never: ").contains("absent");
  }

  @Test
  void doesNotBlameAQueueThatHasAdmittedTheWorkload() {
    String owner = ownedBy("apps/v1", "StatefulSet", "train");
    String yaml =
        QUEUE
            + workload("", "", "conditions: [{type: Admitted, status: 'True'}]")
                .replace(ownedBy("batch/v1", "Job", "train"), owner)
            + object("v1", "Pod", "train-0", owner, "spec: {nodeName: a}")
            + object(
                "apps/v1",
                "StatefulSet",
                "train",
                QUEUED,
                "spec: {replicas: 9, template: {spec: {" + GPUS + "}}}");

    assertThat(diagnose(yaml).conclusion())
        .startsWith("Not yet: pod train-0 has a node and is starting");
  }

  @Test
  void drawsTheTreeAndKeepsControlCharactersOut() {
    String yaml =
        NODES
            + QUEUE
            + workload("", "", "conditions: [{type: Admitted, status: 'True'}]")
            + podGroup("other", 1)
            + event("Warning", "Finding", "an old one")
            + event("Warning", "Odd", "one\\e[2Jtwo")
            + pods(2, STAMP, "spec: {" + GATED + ", " + GPUS + "}")
            + job(2, QUEUED, "");

    assertThat(diagnose(yaml).tree())
        .isEqualTo(
            """
        Job team-a/train: 0 of 2 pods running
        ├─ Kueue queue training: open, in ClusterQueue shared (open, 1 admitted, 2 waiting)
        │  └─ Workload job-train: admitted
        ├─ PodGroup g (scheduling.x-k8s.io): 2 members, does not exist
        │  └─ 2 pods gated: train-0, train-1
        │     └─ gate podmuster.io/pod-group: Podmuster lifts it once the PodGroup exists
        ├─ Nodes, if they were empty
        │  └─ pod train-0: fits 2 of 2 nodes
        └─ Warning Events
           └─ 5m ago, Job train: Odd: one [2Jtwo
        """);
  }

  @Test
  void showsAThousandPodsInAFewLinesAndTheStuckGroupFirst() {
    String lws = "leaderworkerset.x-k8s.io/v1";
    StringBuilder yaml = new StringBuilder();
    for (int i = 0; i < 1000; i++) {
      yaml.append(
          object(
              "v1",
              "Pod",
              "serve-" + i / 4 + "-" + i % 4,
              "labels: {leaderworkerset.sigs.k8s.io/name: serve, leaderworkerset.sigs.k8s.io/group-index: '"
                  + i / 4
                  + "'}",
              i == 777 ? "spec: {}" : RUNNING));
    }
    yaml.append(
        object(
            lws,
            "LeaderWorkerSet",
            "serve",
            "",
            "spec: {replicas: 250, leaderWorkerTemplate: {size: 4, workerTemplate: {spec: {"
                + GPUS
                + "}}}}"));

    assertThat(diagnose(yaml.toString()).tree())
        .isEqualTo(
            """
        LeaderWorkerSet team-a/serve: 999 of 1000 pods running
        ├─ Replica serve-194: 4 members
        │  ├─ 1 pod without a node: serve-194-1
        │  └─ 3 pods running: serve-194-0, serve-194-2, serve-194-3
        └─ Replica serve-0: 4 members
           ├─ 4 pods running: serve-0-0, serve-0-1, serve-0-2, serve-0-3
           └─ the same in 248 more groups: serve-1, serve-2, serve-3 and 245 more
        """);
  }

  @Test
  void aMinimumThatTheControllerCapsIsNoReasonForNever() {
    String job =
        job(2, "", "")
            .replace(
                "template: {",
                "template: {metadata: {labels: {podmuster.io/gang: workload}, annotations: {podmuster.io/min-count: '3'}}, ");
    Diagnosis diagnosis =
        diagnose(NODES + podGroup("g", 2) + pods(2, STAMP, "spec: {" + GPUS + "}") + job);

    assertThat(diagnosis.tree()).contains("deny gang.bad-min-count");
    assertThat(diagnosis.conclusion()).startsWith("Not yet: ");
  }

  @Test
  void aSuspendedCronJobExplainsOnlyTheLackOfARun() {
    String cronJob =
        object(
            "batch/v1",
            "CronJob",
            "nightly",
            "",
            "spec: {suspend: true, schedule: '@daily', jobTemplate: {spec: {template: {spec: {restartPolicy: Never, "
                + GPUS
                + "}}}}}");
    String run = job(1, ownedBy("batch/v1", "CronJob", "nightly"), "");
    String pod = pods(1, "", "spec: {" + GPUS + "}");

    assertThat(diagnose(NODES + NO_PODS + cronJob).conclusion())
        .contains("CronJob nightly is suspended");
    assertThat(diagnose(NODES + run + pod + cronJob).conclusion())
        .contains("has said nothing of pod train-0");
    assertThat(diagnose(NODES + cronJob + pod + run).conclusion())
        .contains("has said nothing of pod train-0");
  }

  @Test
  void aWarningAboutKubeRayMeansNeverOnceKubeRayConfirmsIt() {
    String pod = "{spec: {containers: [{name: wait-gcs-ready, image: i}]}}";
    String cluster =
        object(
            "ray.io/v1",
            "RayCluster",
            "train",
            "",
            "spec: {headGroupSpec: {template: %1$s}, workerGroupSpecs: [{groupName: a, replicas: 1, template: %1$s}]}"
                .formatted(pod));
    String refusal =
        event("Warning", "FailedToCreateWorkerPod", "Duplicate value").replace("Job", "RayCluster");

    assertThat(diagnose(NODES + NO_PODS + refusal + cluster).conclusion())
        .startsWith("Never: ")
        .contains("wait-gcs-ready");
    assertThat(diagnose(NODES + NO_PODS + cluster).conclusion()).startsWith("Not yet: ");
  }

  static Stream<Arguments> chains() {
    return Stream.of(
            List.of(Kinds.CRON_JOB, Kinds.JOB),
            List.of(Kinds.DEPLOYMENT, Kinds.REPLICA_SET),
            List.of(Kinds.STATEFUL_SET),
            List.of(
                Lws.DISAGGREGATED_SET,
                Lws.LEADER_WORKER_SET,
                Kinds.DEPLOYMENT,
                Kinds.REPLICA_SET,
                Kinds.POD,
                Kinds.STATEFUL_SET),
            List.of(Lws.LEADER_WORKER_SET, Kinds.STATEFUL_SET),
            List.of(Trainer.TRAIN_JOB, JobSets.JOB_SET, Kinds.JOB),
            List.of(JobSets.JOB_SET, Kinds.JOB),
            List.of(Ray.RAY_JOB, Ray.RAY_CLUSTER),
            List.of(Ray.RAY_SERVICE, Ray.RAY_CLUSTER),
            List.of(Ray.RAY_CLUSTER),
            List.of(Kubeflow.MPI_JOB, Kinds.JOB),
            List.of(Kubeflow.PYTORCH_JOB),
            List.of(Flux.MINI_CLUSTER, Kinds.JOB),
            List.of(Flux.ENSEMBLE, Flux.MINI_CLUSTER, Kinds.JOB))
        .map(Arguments::of);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("chains")
  void followsOwnersDownAndUp(List<Kind> chain) {
    String owner = "";
    List<String> objects = new ArrayList<>();
    for (Kind kind : chain) {
      objects.add(object(kind.apiVersion(), kind.name(), "x", owner, RUNNING));
      owner = ownedBy(kind.apiVersion(), kind.name(), "x");
    }
    String all =
        String.join("", objects) + NO_PODS + object("v1", "Pod", "leaf", owner, "spec: {}");

    assertThat(diagnose(all + objects.get(0)).tree())
        .contains("1 pod without a node: leaf")
        .doesNotContain("unrelated");
    assertThat(diagnose(all).tree()).startsWith("Pod team-a/leaf, of " + chain.get(0) + " x:");
  }

  @ParameterizedTest
  @CsvSource({
    "job,1",
    "Jobs,1",
    "jobs.batch,1",
    "job.v1.batch,1",
    "lws,1",
    "sts,1",
    "deploy,1",
    "po,1",
    "trainjob.trainer,1",
    "pg,4",
    "podgroups.scheduling.volcano.sh,1",
    "job.apps,0",
    "service,0"
  })
  void takesKubectlsSpellings(String spelling, int kinds) {
    assertThat(KindNames.meantBy(spelling, REGISTRY)).hasSize(kinds);
  }
}
