package io.podmuster.rules.queue;

import static io.podmuster.rules.queue.Manifests.LABEL;
import static io.podmuster.rules.queue.Manifests.LOCAL_QUEUE;
import static io.podmuster.rules.queue.Manifests.QUEUED;
import static io.podmuster.rules.queue.Manifests.containers;
import static io.podmuster.rules.queue.Manifests.findings;
import static io.podmuster.rules.queue.Manifests.gpuPod;
import static io.podmuster.rules.queue.Manifests.gpus;
import static io.podmuster.rules.queue.Manifests.job;
import static io.podmuster.rules.queue.Manifests.kueue;
import static io.podmuster.rules.queue.Manifests.lws;
import static io.podmuster.rules.queue.Manifests.member;
import static io.podmuster.rules.queue.Manifests.object;
import static io.podmuster.rules.queue.Manifests.queue;
import static io.podmuster.rules.queue.Manifests.quota;
import static io.podmuster.rules.queue.Manifests.withStatus;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.podmuster.rules.Finding;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.settings.Severity;
import io.podmuster.testing.Fixtures;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class QueueRulesTest {
  private static final String JOB = job(1, gpuPod(1));
  private static final String QUEUE = queue(gpus("a100 8"));
  private static final String POD = "spec.template.spec.";
  private static final String TAINTED =
      kueue(
          "ResourceFlavor", "a100", "nodeTaints: [{key: spot, value: 'yes', effect: NoSchedule}]");
  private static final String LABELLED = kueue("ResourceFlavor", "a100", "nodeLabels: {gpu: a100}");
  private static final String RACKS =
      kueue("Topology", "racks", "levels: [{nodeLabel: rack}]")
          + kueue("ResourceFlavor", "a100", "topologyName: racks");
  private static final String VOLCANO_QUEUE =
      "annotations: {scheduling.volcano.sh/queue-name: research}";
  private static final String RESEARCH =
      object(
          "scheduling.volcano.sh/v1beta1",
          "Queue",
          "name: research",
          "capability: {nvidia.com/gpu: 16, cpu: 0}");
  private static final String ON_VOLCANO =
      "spec: {schedulerName: volcano, " + containers("nvidia.com/gpu: 8, cpu: 1") + "}";
  private static final String REQUIRED = "queue: {required: true}";

  private static String jobWith(String podSpec) {
    return job(1, "spec: {" + podSpec + ", " + containers("nvidia.com/gpu: 1") + "}");
  }

  private static String affinity(String terms) {
    return jobWith(
        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: ["
            + terms
            + "]}}}");
  }

  private static String annotated(int pods, String annotations) {
    return job(pods, "metadata: {annotations: {" + annotations + "}}, " + gpuPod(1));
  }

  private static String claiming(String request) {
    return object(
            "resource.k8s.io/v1",
            "ResourceClaimTemplate",
            "name: t",
            "spec: {devices: {requests: [{name: r, " + request + "}]}}")
        + job(
            1,
            "spec: {resourceClaims: [{name: c, resourceClaimTemplateName: t}], "
                + containers("")
                + "}");
  }

  private static String selecting(String labels) {
    return object("v1", "Namespace", "name: team-a", "")
        + QUEUE.replace(
            "namespaceSelector: {}", "namespaceSelector: {matchLabels: {" + labels + "}}");
  }

  private static String pyTorch(String policy) {
    return object(
        "kubeflow.org/v1",
        "PyTorchJob",
        "name: p",
        "runPolicy: {schedulingPolicy: {%s}}, pytorchReplicaSpecs: {Worker: {replicas: 4, template: {%s}}}"
            .formatted(policy, ON_VOLCANO));
  }

  static Stream<Arguments> faults() {
    String checked =
        queue("admissionChecksStrategy: {admissionChecks: [{name: budget}]}, " + gpus("a100 8"));
    String claim = POD + "resourceClaims[0].resourceClaimTemplateName";
    String volcanoPolicy = "spec.runPolicy.schedulingPolicy.queue";
    return Stream.of(
        arguments(
            LOCAL_QUEUE + JOB.replace("team-a", "team-b"),
            "missing",
            LABEL,
            "Namespace team-a has no LocalQueue \"team-b\""),
        arguments(
            LOCAL_QUEUE + kueue("ClusterQueue", "other", "") + JOB,
            "missing",
            LABEL,
            "leads to ClusterQueue \"main\", which does not exist"),
        arguments(
            withStatus(
                    queue("stopPolicy: HoldAndDrain, " + gpus("a100 8")),
                    "conditions: [{type: Active, status: 'False', reason: Stopped}]")
                + JOB,
            "stopped",
            LABEL,
            "ClusterQueue main has stopPolicy HoldAndDrain"),
        arguments(
            queue(gpus("a100 8", "h100 8")) + LABELLED + JOB,
            "inactive",
            LABEL,
            "because ResourceFlavor h100 does not exist."),
        arguments(
            QUEUE + RACKS.replace("name: racks", "name: rows") + JOB,
            "inactive",
            LABEL,
            "because Topology racks does not exist."),
        arguments(
            checked + kueue("AdmissionCheck", "other", "") + JOB,
            "inactive",
            LABEL,
            "because AdmissionCheck budget does not exist."),
        arguments(
            checked + kueue("AdmissionCheck", "budget, resourceVersion: '1'", "") + JOB,
            "inactive",
            LABEL,
            "no controller has made AdmissionCheck budget active."),
        arguments(
            queue("cohortName: c, " + gpus("a100 8"))
                + kueue("Cohort", "c", "parentName: d")
                + kueue("Cohort", "d", "parentName: c")
                + job(9, gpuPod(1)),
            "inactive",
            LABEL,
            "its cohorts form a cycle (c > d > c)."),
        arguments(
            withStatus(QUEUE, "conditions: [{type: Active, status: 'False', reason: Terminating}]")
                + JOB,
            "inactive",
            LABEL,
            "Kueue reports it inactive (Terminating)."),
        arguments(
            QUEUE.replace("namespaceSelector: {}, ", "") + JOB,
            "namespace-not-selected",
            LABEL,
            "has no namespaceSelector"),
        arguments(
            selecting("tier: gold") + JOB,
            "namespace-not-selected",
            LABEL,
            "does not select namespace team-a"),
        arguments(
            object("scheduling.k8s.io/v1", "PriorityClass", "name: low", "")
                + jobWith("priorityClassName: high"),
            "missing-priority-class",
            POD + "priorityClassName",
            "There is no PriorityClass \"high\""),
        arguments(
            QUEUE + job(1, "spec: {" + containers("rdma/hca: 1") + "}"),
            "uncovered-resource",
            POD + "containers[0].resources.limits[rdma/hca]",
            "no quota for rdma/hca, which the pod requests"),
        arguments(
            QUEUE
                + object(
                    "v1", "LimitRange", "name: l", "limits: [{type: Container, default: {cpu: 1}}]")
                + JOB,
            "uncovered-resource",
            LABEL,
            "no quota for cpu, which the pod is charged through a default"),
        arguments(
            QUEUE + TAINTED + JOB,
            "no-flavor",
            POD + "tolerations",
            "a100 has taint spot=yes:NoSchedule, which the pod does not tolerate."),
        arguments(
            QUEUE + LABELLED + jobWith("nodeSelector: {gpu: h100}"),
            "no-flavor",
            POD + "nodeSelector[gpu]",
            "a100 has node labels {gpu=a100}, which the pod rules out."),
        arguments(
            QUEUE
                + LABELLED
                + affinity("{matchExpressions: [{key: gpu, operator: NotIn, values: [a100]}]}"),
            "no-flavor",
            POD + "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution",
            "which the pod rules out."),
        arguments(
            QUEUE + LABELLED + annotated(1, "kueue.x-k8s.io/podset-required-topology: rack"),
            "no-flavor",
            "spec.template.metadata.annotations",
            "a100 has no topology, and the pod asks for one."),
        arguments(
            QUEUE + RACKS + annotated(1, "kueue.x-k8s.io/podset-preferred-topology: row"),
            "no-flavor",
            "spec.template.metadata.annotations",
            "a100 has no topology level row, only rack."),
        arguments(
            queue(gpus("a100 8", "h100 0")) + RACKS + kueue("ResourceFlavor", "h100", "") + JOB,
            "above-ceiling",
            LABEL,
            "never offer more than 0 (flavor h100)."),
        arguments(
            object("v1", "LimitRange", "name: l", "limits: [{type: Container, min: {cpu: 1}}]")
                + job(1, "spec: {" + containers("cpu: 100m") + "}"),
            "outside-limit-range",
            POD + "containers[0].resources.limits[cpu]",
            "asks for 100m cpu, and LimitRange l requires at least 1"),
        arguments(
            object("v1", "LimitRange", "name: l", "limits: [{type: Pod, max: {nvidia.com/gpu: 4}}]")
                + job(1, gpuPod(8)),
            "outside-limit-range",
            POD + "containers",
            "The pod asks for 8 nvidia.com/gpu, and LimitRange l requires at most 4"),
        arguments(
            claiming("firstAvailable: [{name: a, deviceClassName: x}]"),
            "unsupported-claim",
            claim,
            "uses firstAvailable"),
        arguments(
            claiming("exactly: {deviceClassName: x, allocationMode: All}"),
            "unsupported-claim",
            claim,
            "has allocationMode All"),
        arguments(
            member("a", "one", "'2'", "") + member("b", "two", "'2'", ""),
            "broken-pod-group",
            LABEL,
            "names queue two and pod a names one"),
        arguments(
            member("a", "q", "'3'", "") + member("b", "q", "'2'", ""),
            "broken-pod-group",
            "metadata.annotations[kueue.x-k8s.io/pod-group-total-count]",
            "a size of 2 and pod a gives it 3"),
        arguments(
            member("a", "q", "many", ""),
            "broken-pod-group",
            "metadata.annotations[kueue.x-k8s.io/pod-group-total-count]",
            "has size \"many\""),
        arguments(
            member("a", "q", "'2'", "kueue.x-k8s.io/pod-group-pod-index: '2'"),
            "broken-pod-group",
            "metadata.labels[kueue.x-k8s.io/pod-group-pod-index]",
            "Rank \"2\" is not one of the ranks of a group of 2"),
        arguments(
            kueue("Workload", "g", "") + member("a", "q", "'2'", ""),
            "broken-pod-group",
            "metadata.labels[kueue.x-k8s.io/pod-group-name]",
            "belongs to no pod group"),
        arguments(
            annotated(
                10,
                "kueue.x-k8s.io/podset-slice-required-topology-constraints: '[{\"topology\": \"rack\", \"size\": 4}]'"),
            "slice-remainder",
            "spec.template.metadata.annotations[kueue.x-k8s.io/podset-slice-required-topology-constraints]",
            "place 8 and leave 2 gated"),
        arguments(
            RESEARCH + pyTorch("queue: reserch"),
            "missing",
            volcanoPolicy,
            "There is no Volcano queue \"reserch\""),
        arguments(
            withStatus(RESEARCH, "state: Closed") + pyTorch("queue: research, minAvailable: 2"),
            "stopped",
            volcanoPolicy,
            "is in state Closed"),
        arguments(
            RESEARCH + pyTorch("queue: research"),
            "above-ceiling",
            volcanoPolicy,
            "The gang needs 32 nvidia.com/gpu; Volcano queue research can never offer more than 16."),
        arguments(
            RESEARCH + lws(VOLCANO_QUEUE, 5, "size: 3, workerTemplate: {" + ON_VOLCANO + "}"),
            "above-ceiling",
            "metadata.annotations[scheduling.volcano.sh/queue-name]",
            "needs 24 nvidia.com/gpu"),
        arguments(
            RESEARCH
                + job(
                    "",
                    3,
                    "metadata: {labels: {podmuster.io/gang: workload}, "
                        + VOLCANO_QUEUE
                        + "}, "
                        + ON_VOLCANO),
            "above-ceiling",
            "spec.template.metadata.annotations[scheduling.volcano.sh/queue-name]",
            "needs 24 nvidia.com/gpu"),
        arguments(
            RESEARCH
                + object(
                    "scheduling.volcano.sh/v1beta1",
                    "PodGroup",
                    "name: g",
                    "queue: research, minResources: {nvidia.com/gpu: 17}"),
            "above-ceiling",
            "spec.queue",
            "needs 17 nvidia.com/gpu"));
  }

  @ParameterizedTest(name = "{1}: {3}")
  @MethodSource("faults")
  void warnsAtTheField(String yaml, String rule, String field, String message) {
    List<Finding> findings = findings(yaml, "");

    assertThat(Fixtures.verdicts(findings)).containsExactly("warn queue." + rule + " at " + field);
    assertThat(findings.get(0).message()).contains(message);
  }

  static Stream<Arguments> legitimate() {
    return Stream.of(
        arguments("nothing is known of the queues", JOB),
        arguments(
            "the namespace is not known",
            QUEUE.replace("namespaceSelector: {}", "namespaceSelector: {matchLabels: {a: b}}")
                + JOB),
        arguments(
            "the selector uses the name label",
            selecting("kubernetes.io/metadata.name: team-a") + JOB),
        arguments(
            "the pod tolerates the taint",
            QUEUE + TAINTED + jobWith("tolerations: [{key: spot, operator: Exists}]")),
        arguments(
            "the flavor tolerates its own taint",
            QUEUE
                + TAINTED.replace(
                    "nodeTaints", "tolerations: [{key: spot, value: 'yes'}], nodeTaints")
                + JOB),
        arguments(
            "the selector's key is not the flavor's",
            QUEUE + LABELLED + jobWith("nodeSelector: {zone: west}")),
        arguments(
            "one affinity term has no key of the flavor's",
            QUEUE
                + LABELLED
                + affinity(
                    "{matchExpressions: [{key: gpu, operator: In, values: [h100]}]}, {matchExpressions: [{key: zone, operator: Exists}]}")),
        arguments("every flavor has a topology, so none need be asked for", QUEUE + RACKS + JOB),
        arguments(
            "an admin-access request counts nothing",
            claiming("exactly: {deviceClassName: x, allocationMode: All, adminAccess: true}")),
        arguments(
            "a failed member has no say",
            withStatus(member("a", "q", "'3'", ""), "phase: Failed") + member("b", "q", "'2'", "")),
        arguments(
            "a member of another namespace has none either",
            member("a, namespace: team-b", "q", "'3'", "") + member("b", "q", "'2'", "")),
        arguments(
            "the Job is running already",
            QUEUE
                + job(QUEUED + ", resourceVersion: '7'", 9, gpuPod(8))
                    .replace("suspend: true", "suspend: false")),
        arguments(
            "the minimum fits the Volcano queue",
            RESEARCH + pyTorch("queue: research, minAvailable: 2")),
        arguments(
            "stated minResources win",
            RESEARCH + pyTorch("queue: research, minResources: {cpu: 1}")),
        arguments(
            "the queue is another scheduler's",
            RESEARCH + pyTorch("queue: other").replace("volcano,", "kai-scheduler,")),
        arguments("Volcano makes its default queue itself", RESEARCH + job("", 1, ON_VOLCANO)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("legitimate")
  void isSilentWhen(String story, String yaml) {
    assertThat(findings(yaml, "")).isEmpty();
  }

  @Test
  void namesNoQueueOfAnotherNamespace() {
    String yaml =
        kueue("LocalQueue", "team-c, namespace: secret", "")
            + kueue("LocalQueue", "small", "")
            + JOB;

    assertThat(findings(yaml, ""))
        .extracting(Finding::fix)
        .containsExactly("Name a LocalQueue of this namespace (small), or create this one.");
  }

  @Test
  void deniesAnUncoveredResourceOnlyWithKueuesSettings() {
    String yaml = queue(quota("cpu", "4")) + JOB;
    String deny = "rules: {queue.uncovered-resource: deny}\n";

    assertThat(findings(yaml, deny)).extracting(Finding::severity).containsExactly(Severity.WARN);
    assertThat(findings(yaml, deny + "queue: {resources: {quotaCheckStrategy: BlockUndeclared}}"))
        .extracting(Finding::severity)
        .containsExactly(Severity.DENY);
  }

  @Test
  void letsKueueEvictFromADrainingQueue() {
    String evicted =
        queue("stopPolicy: HoldAndDrain, " + gpus("a100 8"))
            + job(QUEUED + ", resourceVersion: '7'", 1, gpuPod(1));

    assertThat(
            Fixtures.findingsOfUpdate(
                evicted.replace("suspend: true", "suspend: false"),
                evicted,
                "rules: {queue.stopped: deny}"))
        .isEmpty();
  }

  static Stream<Arguments> unqueued() {
    String kai = "metadata: {labels: {kai.scheduler/queue: q}}, ";
    return Stream.of(
        arguments("a GPU", job("", 1, gpuPod(1)), true),
        arguments(
            "a slice of one",
            job("", 1, "spec: {" + containers("nvidia.com/mig-1g.5gb: 1") + "}"),
            true),
        arguments(
            "a claim for one",
            claiming("exactly: {deviceClassName: gpu.nvidia.com}").replace(QUEUED, ""),
            true),
        arguments(
            "a claim for a network card",
            claiming("exactly: {deviceClassName: nic.example.com}").replace(QUEUED, ""),
            false),
        arguments("no GPU", job("", 1, gpuPod(0)), false),
        arguments("a Kueue queue", JOB, false),
        arguments(
            "the namespace's default queue",
            kueue("LocalQueue", "default", "") + job("", 1, gpuPod(1)),
            false),
        arguments(
            "a Volcano queue",
            job("", 1, "metadata: {" + VOLCANO_QUEUE + "}, " + ON_VOLCANO),
            false),
        arguments(
            "a Volcano queue without Volcano",
            job("", 1, "metadata: {" + VOLCANO_QUEUE + "}, " + gpuPod(1)),
            true),
        arguments(
            "a KAI queue", job("", 1, kai + ON_VOLCANO.replace("volcano", "kai-scheduler")), false),
        arguments("a KAI queue without KAI", job("", 1, kai + gpuPod(1)), true));
  }

  @ParameterizedTest(name = "{0}: {2}")
  @MethodSource("unqueued")
  void requiresAQueueOnlyWhenAskedTo(String story, String yaml, boolean denied) {
    assertThat(findings(yaml, "")).isEmpty();
    assertThat(Fixtures.verdicts(findings(yaml, REQUIRED)))
        .isEqualTo(denied ? List.of("deny queue.required at " + LABEL) : List.of());
  }

  @Test
  void refusesAFactorThatIsNoQuantity() {
    assertThatThrownBy(
            () ->
                SettingsLoader.parse(
                    "queue: {resources: {transformations: [{input: a, outputs: {b: lots}}]}}"))
        .hasMessage(
            "queue.resources.transformations[0]: outputs[b] must be a quantity, not \"lots\"");
  }

  @Test
  void aQueueIsRequiredOfATrainJobAndNotOfItsRuntime() {
    String runtime =
        "{apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainingRuntime, metadata: {name: r}, spec: {template: {spec: {replicatedJobs: [{name: node, template: {spec: {template: {%s}}}}]}}}}"
            .formatted(gpuPod(8));
    String trainJob =
        "{apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, metadata: {name: t}, spec: {runtimeRef: {kind: TrainingRuntime, name: r}}}";

    assertThat(Fixtures.findings(runtime, REQUIRED))
        .extracting(Finding::rule)
        .doesNotContain("queue.required");
    assertThat(Fixtures.findings(runtime + "\n---\n" + trainJob, REQUIRED))
        .extracting(Finding::rule)
        .contains("queue.required");
  }
}
