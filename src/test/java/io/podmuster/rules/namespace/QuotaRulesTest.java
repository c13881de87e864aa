package io.podmuster.rules.namespace;

import static io.podmuster.testing.Yamls.assertFindings;
import static io.podmuster.testing.Yamls.container;
import static io.podmuster.testing.Yamls.gang;
import static io.podmuster.testing.Yamls.gets;
import static io.podmuster.testing.Yamls.job;
import static io.podmuster.testing.Yamls.limits;
import static io.podmuster.testing.Yamls.lws;
import static io.podmuster.testing.Yamls.namespace;
import static io.podmuster.testing.Yamls.object;
import static io.podmuster.testing.Yamls.pod;
import static io.podmuster.testing.Yamls.pyTorchJob;
import static io.podmuster.testing.Yamls.rayGroups;
import static io.podmuster.testing.Yamls.unknownWebhook;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.rules.Finding;
import io.podmuster.testing.Fixtures;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * ResourceQuotas and LimitRanges. NamespaceDifferentialIT holds the arithmetic against the API
 * server's.
 */
class QuotaRulesTest {
  private static final String GPUS = quota("requests.nvidia.com/gpu: 16", "");
  private static final String EIGHT = limits("nvidia.com/gpu: 8");
  private static final String PLAIN = container("");
  private static final String CLAIMING =
      "resourceClaims: [{name: g, resourceClaimTemplateName: gpus}], " + PLAIN;
  private static final String DEVICES =
      quota("gpu.example.com.deviceclass.resource.k8s.io/devices: 7", "");

  private static String quota(String hard, String more) {
    return object(
        "v1", "ResourceQuota", "name: team", "spec: {hard: {" + hard + "}, " + more + "}");
  }

  private static String range(String name, String item) {
    return object("v1", "LimitRange", "name: " + name, "spec: {limits: [{" + item + "}]}");
  }

  private static String onPriority(String operator) {
    return quota(
        "pods: 1",
        "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: %s, values: [high]}]}"
            .formatted(operator));
  }

  private static String priority(String name, boolean isDefault) {
    return object(
        "scheduling.k8s.io/v1", "PriorityClass", "name: " + name, "globalDefault: " + isDefault);
  }

  private static String claimTemplate(String request) {
    return object(
        "resource.k8s.io/v1",
        "ResourceClaimTemplate",
        "name: gpus",
        "spec: {spec: {devices: {requests: [{name: a, " + request + "}]}}}");
  }

  static Stream<Arguments> sizes() {
    return Stream.of(
        gets(
            "a gang above the quota",
            GPUS + gang(3, EIGHT),
            "namespace.above-quota at spec.parallelism: The gang needs 24 requests.nvidia.com/gpu; ResourceQuota team allows 16, so its 3 pods can never all run at once."),
        gets("a gang that fills it", GPUS + gang(2, EIGHT)),
        gets(
            "what is in use plays no part",
            GPUS.replace("}}\n", "}, status: {used: {requests.nvidia.com/gpu: 16}}}\n")
                + gang(2, EIGHT)),
        gets(
            "only the minimum must fit",
            GPUS
                + gang(3, EIGHT)
                    .replace("workload}", "workload}, annotations: {podmuster.io/min-count: '2'}")),
        gets(
            "Kueue may shrink the Job",
            GPUS
                + gang(3, EIGHT)
                    .replace(
                        "labels: {}",
                        "labels: {kueue.x-k8s.io/queue-name: q}, annotations: {kueue.x-k8s.io/job-min-parallelism: '2'}")),
        gets(
            "copies of a Job may be a sweep",
            GPUS
                + object(
                    "jobset.x-k8s.io/v1alpha2",
                    "JobSet",
                    "name: s",
                    "spec: {replicatedJobs: [{name: a, replicas: 3, template: {spec: {template: {spec: {"
                        + EIGHT
                        + "}}}}}]}"),
            "namespace.quota-forces-turns"),
        gets(
            "a Job without a gang may take turns",
            GPUS + job(3, EIGHT),
            "namespace.quota-forces-turns at spec.parallelism: The Job needs 24"),
        gets(
            "a Job that runs in batches expects to",
            GPUS + job(3, EIGHT).replace("completions: 3", "completions: 9")),
        gets(
            "one pod",
            GPUS + pod(limits("nvidia.com/gpu: 17")),
            "at spec.containers: One pod needs 17 requests.nvidia.com/gpu; ResourceQuota team allows 16, so it can never start."),
        gets(
            "a pod that has been admitted",
            GPUS + pod(limits("nvidia.com/gpu: 17")).replace("name: one", "name: one, uid: u")),
        gets("all roles together", GPUS + pyTorchJob("", 2, EIGHT), "The PyTorchJob needs 24"),
        gets("one replica", GPUS + lws(1, 3, "", EIGHT), "Each replica needs 24"),
        gets(
            "an autoscaled cluster needs only its least",
            GPUS
                + object(
                    "ray.io/v1",
                    "RayCluster",
                    "name: r",
                    "spec: {enableInTreeAutoscaling: true, " + rayGroups(9, EIGHT) + "}")),
        gets("a set without replicas", GPUS + lws(0, 3, "", limits("nvidia.com/gpu: 17"))),
        gets(
            "Kubernetes ignores a quota on the limits of a GPU, or on its bare name",
            quota("limits.nvidia.com/gpu: 1, nvidia.com/gpu: 1", "") + gang(3, EIGHT)),
        gets(
            "several keys",
            quota("pods: 2, limits.memory: 4Gi", "") + gang(3, limits("memory: 2Gi")),
            "needs 6Gi limits.memory and 3 pods; ResourceQuota team allows 4Gi and 2,"),
        gets(
            "a LimitRange's defaults count",
            quota("cpu: 5", "") + range("a", "type: Container, max: {cpu: 2}") + gang(3, PLAIN),
            "needs 6 cpu;"),
        gets(
            "a RuntimeClass's overhead counts",
            quota("cpu: 3", "")
                + object(
                    "node.k8s.io/v1",
                    "RuntimeClass",
                    "name: vm",
                    "overhead: {podFixed: {cpu: 250m}}")
                + gang(3, "runtimeClassName: vm, " + limits("cpu: 1")),
            "needs 3750m cpu;"),
        gets(
            "devices of a claim template",
            DEVICES
                + claimTemplate("exactly: {deviceClassName: gpu.example.com, count: 4}")
                + gang(2, CLAIMING),
            "needs 8 gpu.example.com.deviceclass"),
        gets(
            "a claim that all pods share is charged already",
            DEVICES
                + claimTemplate("exactly: {deviceClassName: gpu.example.com, count: 4}")
                + gang(2, CLAIMING.replace("TemplateName", "Name"))),
        gets(
            "each pod's claim of a template",
            quota("fast.storageclass.storage.k8s.io/requests.storage: 1Ti", "")
                + lws(
                    1,
                    2,
                    "volumeClaimTemplates: [{metadata: {name: d}, spec: {storageClassName: fast, resources: {requests: {storage: 1Ti}}}}],",
                    PLAIN),
            "Each replica needs 2Ti fast.storageclass"),
        gets("a webhook may lower the requests", GPUS + unknownWebhook() + gang(3, EIGHT)),
        gets(
            "but not the number of pods",
            quota("pods: 2", "") + unknownWebhook() + gang(3, EIGHT),
            "needs 3 pods;"),
        gets(
            "pods that run in another cluster",
            GPUS
                + gang(3, EIGHT)
                    .replace(
                        "completionMode", "managedBy: kueue.x-k8s.io/multikueue, completionMode")),
        gets(
            "a job that has ended",
            GPUS
                + gang(3, EIGHT)
                    .replace(
                        "name: train,",
                        "name: train}, status: {conditions: [{type: Complete, status: 'True'}]}, x: {")));
  }

  static Stream<Arguments> scopes() {
    return Stream.of(
        gets(
            "the pods' class",
            onPriority("In")
                + priority("high", false)
                + gang(2, "priorityClassName: high, " + PLAIN),
            "needs 2 pods"),
        gets(
            "another class",
            onPriority("NotIn")
                + priority("high", false)
                + gang(2, "priorityClassName: high, " + PLAIN)),
        gets(
            "the default class",
            onPriority("In") + priority("high", true) + gang(2, PLAIN),
            "needs 2 pods"),
        gets(
            "no class, and no default",
            onPriority("NotIn") + priority("high", false) + gang(2, PLAIN),
            "needs 2 pods"),
        gets("no class, and the default is unknown", onPriority("NotIn") + gang(2, PLAIN)),
        gets(
            "a scope that Podmuster does not know",
            quota("pods: 1", "scopes: [Future]") + gang(2, PLAIN)),
        gets(
            "best effort",
            quota("pods: 1", "scopes: [BestEffort]") + gang(2, PLAIN),
            "needs 2 pods"),
        gets(
            "a proxy would end that",
            namespace("istio-injection: enabled")
                + quota("pods: 1", "scopes: [BestEffort]")
                + gang(2, PLAIN)));
  }

  static Stream<Arguments> values() {
    String compulsory = quota("cpu: 64, limits.memory: 1Ti", "");
    return Stream.of(
        gets(
            "a container without them",
            compulsory + job(1, PLAIN),
            "namespace.unset-resources at spec.template.spec.containers[0].resources: Container \"main\" leaves out limits.memory and requests.cpu, which ResourceQuota team makes compulsory"),
        gets("a limit stands in for a request", compulsory + job(1, limits("cpu: 1, memory: 1Gi"))),
        gets(
            "an init container",
            compulsory
                + job(
                    1,
                    "initContainers: [{name: wait, image: x}], " + limits("cpu: 1, memory: 1Gi")),
            "Container \"wait\""),
        gets(
            "a LimitRange supplies them",
            compulsory
                + range("a", "type: Container, default: {cpu: 1, memory: 1Gi}")
                + job(1, PLAIN)),
        gets("a webhook may", compulsory + unknownWebhook() + job(1, PLAIN)),
        gets(
            "the pod has resources of its own",
            compulsory + job(1, "resources: {limits: {cpu: 1, memory: 1Gi}}, " + PLAIN)));
  }

  static Stream<Arguments> limitRanges() {
    String max = range("caps", "type: Container, max: {cpu: 4}");
    String request = container("resources: {requests: {cpu: 2}}");
    String queued = "kueue.x-k8s.io/queue-name: q";
    return Stream.of(
        gets(
            "above the maximum",
            max + job(1, limits("cpu: 8")),
            "namespace.outside-limit-range at spec.template.spec.containers[0].resources.limits[cpu]: Container \"main\" has a cpu request of 8, and LimitRange caps requires one of at most 4, so Kubernetes will refuse the pod."),
        gets("Kueue's rule says that already", max + job(queued, 1, "", limits("cpu: 8"))),
        gets("the maximum is the default limit", max + job(1, request)),
        gets(
            "below the minimum",
            range("a", "type: Container, min: {cpu: 3}") + job(1, request),
            "request of 2, and LimitRange a requires one of at least 3"),
        gets(
            "a default limit below the request",
            range("a", "type: Container, default: {cpu: 1}") + job(queued, 1, "", request),
            "request of 2, above the default limit of 1 that LimitRange a gives it"),
        gets(
            "another range's default may be taken",
            range("a", "type: Container, default: {cpu: 1}")
                + range("b", "type: Container, default: {cpu: 2}")
                + job(1, request)),
        gets(
            "the ratio",
            range("a", "type: Container, default: {cpu: 8}, maxLimitRequestRatio: {cpu: 2}")
                + job(1, request),
            "limit of 8 and a request of 2, and LimitRange a requires both, with a ratio of at most 2"),
        gets(
            "a pod's maximum needs a limit",
            range("a", "type: Pod, max: {cpu: 4}") + job(1, request),
            "The pod has no cpu limit"),
        gets(
            "an operator's own containers may reach a pod's minimum",
            range("a", "type: Pod, min: {cpu: 3}") + pyTorchJob("", 1, request)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"sizes", "scopes", "values", "limitRanges"})
  void reports(String story, String yaml, List<String> expected) {
    assertFindings(yaml, "namespace.", expected);
  }

  @Test
  void deniesOnlyAGangEvenIfTheRuleIsSetToDeny() {
    String settings = "rules: {'namespace.*': deny}";
    assertThat(Fixtures.findings(GPUS + gang(3, EIGHT), settings)).anyMatch(Finding::denies);
    assertThat(Fixtures.findings(GPUS + job(3, EIGHT), settings))
        .isNotEmpty()
        .noneMatch(Finding::denies);
    assertThat(Fixtures.findings(GPUS + lws(3, 1, "", EIGHT), settings))
        .isNotEmpty()
        .noneMatch(Finding::denies);
  }
}
