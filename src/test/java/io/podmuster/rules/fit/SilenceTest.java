package io.podmuster.rules.fit;

import static io.podmuster.rules.fit.Clusters.THREE;
import static io.podmuster.rules.fit.Clusters.findings;
import static io.podmuster.rules.fit.Clusters.gang;
import static io.podmuster.rules.fit.Clusters.gpus;
import static io.podmuster.rules.fit.Clusters.job;
import static io.podmuster.rules.fit.Clusters.node;
import static io.podmuster.rules.fit.Clusters.object;
import static io.podmuster.rules.fit.Clusters.said;
import static io.podmuster.rules.fit.Clusters.template;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.podmuster.testing.Workloads;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Where nodes or pods can still change, "never" would be wrong. Each case has a twin that shows
 * what the silence rests on.
 */
class SilenceTest {
  private static final String TOO_LARGE = gang(4, gpus(8), "");
  private static final String TAINTED =
      node("n", "pool: a", "taints: [{key: reserved, effect: NoSchedule}]");
  private static final String SMALL = gang(1, gpus(1), "");
  private static final String TOLERATION = "[{key: reserved, operator: Exists}]";

  private static String pool(String template) {
    return object("karpenter.sh/v1", "NodePool", "p", "spec: {template: {%s}}".formatted(template));
  }

  private static String webhook(String name, String more) {
    return object(
        "admissionregistration.k8s.io/v1",
        "MutatingWebhookConfiguration",
        "w",
        "webhooks: [{name: %s, rules: [{operations: [CREATE], apiGroups: [''], resources: [pods]}], %s}]"
            .formatted(name, more));
  }

  private static String queued(String flavor, String check) {
    String kueue = "kueue.x-k8s.io/v1beta2";
    return object(kueue, "LocalQueue", "q", "spec: {clusterQueue: c}")
        + object(
            kueue,
            "ClusterQueue",
            "c",
            "spec: {admissionChecksStrategy: {admissionChecks: [{name: k}]}, resourceGroups: [{coveredResources: [nvidia.com/gpu], flavors: [{name: f}]}]}")
        + object(kueue, "ResourceFlavor", "f", "spec: {%s}".formatted(flavor))
        + object(kueue, "AdmissionCheck", "k", "spec: {controllerName: %s}".formatted(check))
        + job(1, "labels: {kueue.x-k8s.io/queue-name: q}", template("", gpus(1), ""));
  }

  private static String configMap(String namespace) {
    return object(
        "v1", "ConfigMap", "cluster-autoscaler-status, namespace: " + namespace, "data: {}");
  }

  private static String computeClass(boolean enabled) {
    return object(
        "cloud.google.com/v1",
        "ComputeClass",
        "c",
        "spec: {nodePoolAutoCreation: {enabled: %s}}".formatted(enabled));
  }

  private static String managedBy(String manager) {
    return Workloads.job("", "managedBy: " + manager, template("", gpus(1), ""));
  }

  static Stream<Arguments> twins() {
    String virtual =
        node(
            "v",
            "",
            "taints: [{key: virtual-kubelet.io/provider, effect: NoSchedule}]",
            "allocatable: {cpu: 1}");
    String plain = "example.com/check";
    return Stream.of(
        argumentSet(
            "Cluster Autoscaler",
            THREE + configMap("kube-system") + TOO_LARGE,
            THREE + configMap("team-a") + TOO_LARGE),
        argumentSet(
            "a Karpenter pool that the pod tolerates",
            THREE + pool("spec: {startupTaints: [{key: a, effect: NoSchedule}]}") + TOO_LARGE,
            THREE + pool("spec: {taints: [{key: a, effect: NoSchedule}]}") + TOO_LARGE),
        argumentSet(
            "a Karpenter pool that the pod may select",
            THREE
                + pool("spec: {requirements: [{key: rack, operator: In, values: [c]}]}")
                + gang(1, "", "nodeSelector: {rack: c}"),
            THREE
                + pool("spec: {requirements: [{key: rack, operator: In, values: [a]}]}")
                + gang(1, "", "nodeSelector: {rack: c}")),
        argumentSet(
            "a node of Karpenter's",
            node("k", "karpenter.sh/nodepool: p", "") + TOO_LARGE,
            node("k", "", "") + TOO_LARGE),
        argumentSet(
            "GKE's auto-provisioning",
            THREE + computeClass(true) + TOO_LARGE,
            THREE + computeClass(false) + TOO_LARGE),
        argumentSet(
            "a flavor's tolerations",
            TAINTED + queued("tolerations: " + TOLERATION, plain),
            TAINTED + queued("", plain)),
        argumentSet(
            "a flavor's labels",
            THREE + queued("nodeLabels: {rack: a}", plain),
            THREE + queued("nodeLabels: {rack: c}", plain)),
        argumentSet(
            "provisioning by Kueue",
            TAINTED + queued("", "kueue.x-k8s.io/provisioning-request"),
            TAINTED + queued("", plain)),
        argumentSet(
            "MultiKueue",
            TAINTED + queued("", "kueue.x-k8s.io/multikueue"),
            TAINTED + queued("", plain)),
        argumentSet(
            "a queue that is not known",
            TAINTED + job(1, "labels: {kueue.x-k8s.io/queue-name: q}", template("", gpus(1), "")),
            TAINTED + SMALL),
        argumentSet(
            "another manager",
            TAINTED + managedBy("example.com/remote"),
            TAINTED + managedBy("kubernetes.io/job-controller")),
        argumentSet(
            "a taint named after a requested resource",
            node("n", "", "taints: [{key: nvidia.com/gpu, effect: NoSchedule}]") + SMALL,
            node("n", "", "taints: [{key: nvidia.com/gpu, effect: NoSchedule}]") + gang(1, "", "")),
        argumentSet(
            "the namespace's tolerations",
            TAINTED
                + object(
                    "v1",
                    "Namespace",
                    "team-a, annotations: {scheduler.alpha.kubernetes.io/defaultTolerations: '[{\"operator\": \"Exists\"}]'}",
                    "")
                + SMALL,
            TAINTED + object("v1", "Namespace", "team-a", "") + SMALL),
        argumentSet(
            "a RuntimeClass's tolerations",
            TAINTED
                + object(
                    "node.k8s.io/v1",
                    "RuntimeClass",
                    "r",
                    "scheduling: {tolerations: %s}".formatted(TOLERATION))
                + gang(1, "", "runtimeClassName: r"),
            TAINTED
                + object("node.k8s.io/v1", "RuntimeClass", "r", "")
                + gang(1, "", "runtimeClassName: r")),
        argumentSet(
            "a foreign gate",
            TAINTED + gang(1, "", "schedulingGates: [{name: example.com/quota}]"),
            TAINTED + SMALL),
        argumentSet(
            "a foreign webhook",
            TAINTED + webhook("placer.example.com", "") + SMALL,
            TAINTED + webhook("gang-pods.podmuster.io", "") + SMALL),
        argumentSet(
            "a webhook that selects the pod",
            TAINTED
                + webhook("placer.example.com", "objectSelector: {matchLabels: {app: a}}")
                + SMALL,
            TAINTED
                + webhook("placer.example.com", "objectSelector: {matchLabels: {app: b}}")
                + SMALL),
        argumentSet(
            "a virtual node that the pod may use",
            THREE + virtual + gang(4, gpus(8), "tolerations: [{operator: Exists}]"),
            THREE + virtual + TOO_LARGE),
        argumentSet(
            "a cordon or a drain",
            node(
                    "n",
                    "",
                    "unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}, {key: karpenter.sh/disrupted, effect: NoSchedule}]")
                + SMALL,
            TAINTED + SMALL),
        argumentSet(
            "a device plugin that restarts",
            node("n", "", "", "capacity: {nvidia.com/gpu: 8}, allocatable: {nvidia.com/gpu: 0}")
                + SMALL,
            node("n", "", "", "capacity: {cpu: 8}, allocatable: {cpu: 8}") + SMALL),
        argumentSet(
            "a node that does not say what it has",
            node("n", "", "", "") + TOO_LARGE,
            node("n", "", "") + TOO_LARGE),
        argumentSet("no nodes", TOO_LARGE, THREE + TOO_LARGE));
  }

  @ParameterizedTest
  @MethodSource("twins")
  void saysNothingWith(String silent, String twin) {
    assertThat(said(silent)).isEmpty();
    assertThat(said(twin)).hasSize(1);
  }

  @Test
  void theAdministratorMayVouchForNodesAndWebhooks() {
    assertThat(findings(THREE + configMap("kube-system") + TOO_LARGE, "fit: {nodes: fixed}"))
        .hasSize(1);
    assertThat(
            findings(THREE + webhook("placer.example.com", "") + TOO_LARGE, "fit: {nodes: fixed}"))
        .isEmpty();
    assertThat(
            findings(
                THREE + webhook("placer.example.com", "") + TOO_LARGE,
                "fit: {harmlessWebhooks: [.example.com]}"))
        .hasSize(1);
  }
}
