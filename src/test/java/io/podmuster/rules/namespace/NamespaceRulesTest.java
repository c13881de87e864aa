package io.podmuster.rules.namespace;

import static io.podmuster.testing.Yamls.assertFindings;
import static io.podmuster.testing.Yamls.container;
import static io.podmuster.testing.Yamls.gets;
import static io.podmuster.testing.Yamls.job;
import static io.podmuster.testing.Yamls.lws;
import static io.podmuster.testing.Yamls.namespace;
import static io.podmuster.testing.Yamls.object;
import static io.podmuster.testing.Yamls.pod;
import static io.podmuster.testing.Yamls.pyTorchJob;
import static io.podmuster.testing.Yamls.rayGroups;
import static io.podmuster.testing.Yamls.unknownWebhook;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Pod Security, and the objects that pods name. */
class NamespaceRulesTest {
  private static final String PLAIN = container("");
  private static final String ACCOUNT = object("v1", "ServiceAccount", "name: trainer", "");
  private static final String CLASS = object("storage.k8s.io/v1", "StorageClass", "name: fast", "");
  private static final String CLAIM = claim("");

  private static String enforce(String level, String version) {
    return namespace(
        "pod-security.kubernetes.io/enforce: %s, pod-security.kubernetes.io/enforce-version: %s"
            .formatted(level, version));
  }

  private static String claim(String spec) {
    return object("v1", "PersistentVolumeClaim", "name: data", "spec: {" + spec + "}");
  }

  private static String mounting(String claim) {
    return "volumes: [{name: d, persistentVolumeClaim: {claimName: " + claim + "}}], " + PLAIN;
  }

  private static String ray(String spec, String workers) {
    return object(
        "ray.io/v1", "RayCluster", "name: r", "spec: {" + spec + rayGroups(1, workers) + "}");
  }

  static Stream<Arguments> podSecurity() {
    String rdma =
        "hostIPC: true, " + container("securityContext: {capabilities: {add: [CHOWN, IPC_LOCK]}}");
    String sysctl = "securityContext: {sysctls: [{name: net.ipv4.tcp_rmem, value: '1'}]}, " + PLAIN;
    return Stream.of(
        gets(
            "baseline",
            enforce("baseline", "latest") + lws(1, 2, "", rdma),
            "namespace.pod-security at spec.leaderWorkerTemplate.workerTemplate.spec.hostIPC: Namespace team-a enforces the Pod Security level baseline, which forbids hostIPC and the capability IPC_LOCK, so Kubernetes will refuse the pod."),
        gets(
            "restricted",
            enforce("restricted", "latest") + job(1, PLAIN),
            "requires allowPrivilegeEscalation: false, capabilities.drop: [ALL], runAsNonRoot: true and seccompProfile.type: RuntimeDefault for every container"),
        gets(
            "an older standard asks for less",
            enforce("restricted", "v1.7") + job(1, PLAIN),
            "requires runAsNonRoot: true for"),
        gets(
            "and may allow less",
            enforce("baseline", "v1.31") + job(1, sysctl),
            "the sysctl net.ipv4.tcp_rmem"),
        gets("than the latest", enforce("baseline", "latest") + job(1, sysctl)),
        gets("privileged", enforce("privileged", "latest") + job(1, rdma)),
        gets(
            "a level that only warns",
            namespace("pod-security.kubernetes.io/warn: restricted") + job(1, rdma)),
        gets(
            "a webhook may fill in the security context",
            enforce("restricted", "latest") + unknownWebhook() + job(1, PLAIN)),
        gets(
            "a MiniCluster's container",
            enforce("baseline", "latest")
                + object(
                    "flux-framework.org/v1alpha2",
                    "MiniCluster",
                    "name: m",
                    "spec: {size: 2, containers: [{image: x, securityContext: {privileged: true}}]}"),
            "at spec.containers[0].securityContext.privileged"));
  }

  static Stream<Arguments> references() {
    String runtime =
        object(
            "node.k8s.io/v1", "RuntimeClass", "name: vm", "scheduling: {nodeSelector: {pool: a}}");
    String priority = object("scheduling.k8s.io/v1", "PriorityClass", "name: low", "value: 1");
    return Stream.of(
        gets(
            "a misspelt account",
            ACCOUNT + job(1, "serviceAccountName: trianer, " + PLAIN),
            "namespace.missing-service-account at spec.template.spec.serviceAccountName: Namespace team-a has no ServiceAccount \"trianer\", so Kubernetes will refuse the pod. Did you mean \"trainer\"?"),
        gets(
            "the older field, which no webhook can mend",
            ACCOUNT + unknownWebhook() + job(1, "serviceAccount: other, " + PLAIN),
            "at spec.template.spec.serviceAccount:"),
        gets("the default account", ACCOUNT + job(1, "serviceAccountName: default, " + PLAIN)),
        gets("accounts are not known", job(1, "serviceAccountName: other, " + PLAIN)),
        gets(
            "KubeRay makes the autoscaler's account",
            ACCOUNT + ray("enableInTreeAutoscaling: true, ", "serviceAccountName: r, " + PLAIN)),
        gets(
            "and none without an autoscaler",
            ACCOUNT + ray("", "serviceAccountName: r, " + PLAIN),
            "no ServiceAccount \"r\""),
        gets(
            "a RuntimeClass",
            runtime + job(1, "runtimeClassName: other, " + PLAIN),
            "The cluster has no RuntimeClass \"other\""),
        gets(
            "its selector conflicts",
            runtime + job(1, "runtimeClassName: vm, nodeSelector: {pool: b}, " + PLAIN),
            "pool=b, and RuntimeClass vm those with pool=a"),
        gets(
            "its selector agrees",
            runtime + job(1, "runtimeClassName: vm, nodeSelector: {pool: a, zone: b}, " + PLAIN)),
        gets(
            "a PriorityClass",
            priority + job(1, "priorityClassName: high, " + PLAIN),
            "no PriorityClass \"high\""),
        gets(
            "Kueue's rule says that already",
            priority
                + job("kueue.x-k8s.io/queue-name: q", 1, "", "priorityClassName: high, " + PLAIN)),
        gets(
            "one of the system's",
            priority + job(1, "priorityClassName: system-node-critical, " + PLAIN)));
  }

  static Stream<Arguments> volumes() {
    String templates =
        "volumeClaimTemplates: [{metadata: {name: d}, spec: {storageClassName: fats}}],";
    String unbound = claim("storageClassName: manual");
    String stored =
        pod(mounting("other")).replace("name: one", "name: one, uid: u, resourceVersion: '1'");
    return Stream.of(
        gets(
            "a missing claim",
            CLAIM + pyTorchJob("", 1, mounting("dtaa")),
            "Master.template.spec.volumes[0].persistentVolumeClaim.claimName",
            "Did you mean \"data\"?"),
        gets(
            "a claim that is not bound",
            CLASS + claim("storageClassName: fast") + job(1, mounting("data"))),
        gets("a pod that waits for one", CLAIM + stored, "no PersistentVolumeClaim \"other\""),
        gets("a pod that has a node", CLAIM + stored.replace("volumes:", "nodeName: a, volumes:")),
        gets(
            "a claim template replaces the volume",
            CLAIM + lws(1, 2, templates, mounting("other"))),
        gets(
            "a JobSet makes the claim",
            CLAIM
                + object(
                    "jobset.x-k8s.io/v1alpha2",
                    "JobSet",
                    "name: j",
                    "spec: {volumeClaimPolicies: [{templates: [{metadata: {name: out}}]}], replicatedJobs: [{name: a, template: {spec: {template: {spec: {"
                        + mounting("out-j")
                        + "}}}}}]}")),
        gets(
            "a claim's class is missing",
            CLASS + unbound + job(1, mounting("data")),
            "namespace.missing-storage-class at spec.template.spec.volumes[0].persistentVolumeClaim.claimName: Claim \"data\" asks for StorageClass \"manual\", which does not exist"),
        gets(
            "a volume has that class",
            CLASS
                + object("v1", "PersistentVolume", "name: v", "spec: {storageClassName: manual}")
                + unbound
                + job(1, mounting("data"))),
        gets(
            "the claim has its volume",
            CLASS + claim("storageClassName: manual, volumeName: v") + job(1, mounting("data"))),
        gets(
            "the claim wants no class",
            CLASS + claim("storageClassName: ''") + job(1, mounting("data"))),
        gets(
            "a claim template's class",
            CLASS + lws(1, 2, templates, PLAIN),
            "at spec.leaderWorkerTemplate.volumeClaimTemplates[0].spec.storageClassName: Claim template \"d\""),
        gets(
            "its claim exists already",
            CLASS
                + claim("volumeName: v").replace("name: data", "name: d-serve-0")
                + lws(1, 2, templates, PLAIN)),
        gets(
            "an ephemeral volume's class",
            CLASS
                + job(
                    1,
                    "volumes: [{name: d, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: fats}}}}], "
                        + PLAIN),
            "Did you mean \"fast\"?"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"podSecurity", "references", "volumes"})
  void reports(String story, String yaml, List<String> expected) {
    assertFindings(yaml, "namespace.", expected);
  }
}
