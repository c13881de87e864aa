package io.podmuster.rules.fit;

import static io.podmuster.rules.fit.Clusters.GANG;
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

import io.podmuster.rules.Finding;
import io.podmuster.settings.Severity;
import io.podmuster.testing.Workloads;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PlacementTest {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  private static final String APP = "labelSelector: {matchLabels: {app: a}}";
  private static final String NOTHING = "";

  private static String apart(String term) {
    return "affinity: {podAntiAffinity: {%s: [{%s}]}}".formatted(REQUIRED, term);
  }

  private static String roles(
      int first, int firstGpus, int second, int secondGpus, String secondFields) {
    return Workloads.jobSet(
        "",
        Workloads.replicatedJob("a", first, "", template(GANG, gpus(firstGpus), "")),
        Workloads.replicatedJob("b", second, secondFields, template(GANG, gpus(secondGpus), "")));
  }

  private static String claim(String mode, String more) {
    return object(
        "v1",
        "PersistentVolumeClaim",
        "data",
        "spec: {accessModes: [%s], %s}".formatted(mode, more));
  }

  static Stream<Arguments> cases() {
    String mount = "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]";
    String port = "ports: [{containerPort: 80}]";
    return Stream.of(
        argumentSet("a gang that fills the nodes fits", gang(3, gpus(8), ""), NOTHING),
        argumentSet(
            "one pod more does not",
            gang(4, gpus(8), ""),
            "no-room: The gang needs 32 nvidia.com/gpu; the 3 nodes that match can hold 24."),
        argumentSet(
            "the rest of a node is of no use",
            gang(4, gpus(5), ""),
            "no-room: The gang needs 20 nvidia.com/gpu; the 3 nodes that match can hold 15."),
        argumentSet(
            "only selected nodes count",
            gang(3, gpus(8), "nodeSelector: {rack: a}"),
            "no-room: The gang needs 24 nvidia.com/gpu; the 2 nodes that match can hold 16."),
        argumentSet(
            "roles add up",
            roles(2, 8, 2, 5, ""),
            "no-room: The gang needs 26 nvidia.com/gpu; the 3 nodes that match can hold 24."),
        argumentSet(
            "roles whose sum fits may still need a node each",
            roles(2, 6, 2, 5, ""),
            "no-room: The gang needs 4 pods; the 3 nodes that match can hold 3."),
        argumentSet("roles may share a node", roles(3, 5, 3, 3, ""), NOTHING),
        argumentSet(
            "a role that starts after another has ended has the nodes to itself",
            roles(3, 8, 3, 8, "dependsOn: [{name: a, status: Complete}]"),
            NOTHING),
        argumentSet(
            "a Job without a gang is told what cannot run at once",
            job(4, "", template("", gpus(8), "")),
            "no-room: The Job needs 32 nvidia.com/gpu; the 3 nodes that match can hold 24. If they wait for each other, none will finish."),
        argumentSet(
            "a Job in batches expects to take turns",
            Workloads.job("", "parallelism: 4, completions: 40", template("", gpus(8), "")),
            NOTHING),
        argumentSet(
            "an elastic job needs only its minimum",
            Workloads.pyTorchJob(
                "elasticPolicy: {minReplicas: 2, maxReplicas: 4}",
                template("", gpus(8), ""),
                template("", gpus(8), "")),
            NOTHING),
        argumentSet(
            "a replica of an LWS needs its leader and its workers",
            Workloads.lws("", "", template("", gpus(8), "")),
            "no-room: Each replica needs 32 nvidia.com/gpu; the 3 nodes that match can hold 24. Those that start will wait for the rest."),
        argumentSet(
            "replicas of a Deployment never make room",
            Workloads.deployment("", "replicas: 7", template("", gpus(4), "")),
            "no-room: The Deployment needs 28 nvidia.com/gpu; the 3 nodes that match can hold 24. The rest will stay Pending."),
        argumentSet(
            "a sidecar counts beside the containers",
            gang(
                1,
                "resources: {requests: {cpu: 60}}",
                "initContainers: [{name: s, image: s, restartPolicy: Always, resources: {requests: {cpu: 4500m}}}]"),
            "pod-too-large: The pod can never be scheduled: it asks for 64500m cpu, and no node has more than 64."),
        argumentSet(
            "a LimitRange's default counts",
            object(
                    "v1",
                    "LimitRange",
                    "l",
                    "spec: {limits: [{type: Container, default: {memory: 1Ti}}]}")
                + gang(1, "", ""),
            "pod-too-large: The pod can never be scheduled: it asks for 1Ti memory, and no node has more than 512Gi."),
        argumentSet(
            "a RuntimeClass adds its overhead",
            object("node.k8s.io/v1", "RuntimeClass", "kata", "overhead: {podFixed: {cpu: 1}}")
                + gang(1, "resources: {requests: {cpu: 64}}", "runtimeClassName: kata"),
            "pod-too-large: The pod can never be scheduled: it asks for 65 cpu, and no node has more than 64."),
        argumentSet(
            "the demand that removes the last node is named",
            gang(1, "", "nodeSelector: {rack: a, host: n2}"),
            "no-node: The pod can never be scheduled: no node that meets its nodeSelector (2 of 3) has the label host=n2."),
        argumentSet(
            "a preference removes no node",
            gang(
                1,
                "",
                "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: x, operator: Exists}]}}]}}"),
            NOTHING),
        argumentSet(
            "the host network makes each port a host port",
            gang(4, port, "hostNetwork: true"),
            "no-room: The gang needs host port 80/TCP on 4 nodes; the 3 nodes that match can hold 3."),
        argumentSet("a container's port is not the node's", gang(4, port, ""), NOTHING),
        argumentSet(
            "anti-affinity allows one pod in each domain",
            gang(3, "", apart(APP + ", topologyKey: rack")),
            "no-room: The gang needs 3 pods, which its anti-affinity puts on different values of rack; the 3 nodes that match can hold 2."),
        argumentSet(
            "and any number on a node without the label",
            node("n3", "", "") + gang(9, "", apart(APP + ", topologyKey: rack")),
            NOTHING),
        argumentSet(
            "anti-affinity may go by the label that the controller adds",
            gang(4, "", apart("labelSelector: {matchLabels: {job-name: work}}, topologyKey: host")),
            "no-room: The gang needs 4 pods, which its anti-affinity puts on different values of host; the 3 nodes that match can hold 3."),
        argumentSet(
            "a label that the controller may add proves nothing",
            gang(
                4,
                "",
                apart(
                    "labelSelector: {matchExpressions: [{key: index, operator: DoesNotExist}]}, topologyKey: host")),
            NOTHING),
        argumentSet(
            "nor does a term about another namespace",
            gang(4, "", apart(APP + ", namespaces: [other], topologyKey: host")),
            NOTHING),
        argumentSet(
            "affinity keeps a gang in one domain",
            gang(
                3,
                gpus(8),
                "affinity: {podAffinity: {%s: [{%s, topologyKey: rack}]}}"
                    .formatted(REQUIRED, APP)),
            "no-domain: The gang needs 24 nvidia.com/gpu within one domain of rack; the best can hold 16."),
        argumentSet(
            "a spread over too few domains stops at maxSkew",
            gang(
                3,
                "",
                "topologySpreadConstraints: [{%s, topologyKey: rack, maxSkew: 1, minDomains: 3, whenUnsatisfiable: DoNotSchedule}]"
                    .formatted(APP)),
            "no-room: The gang needs 3 pods, at most 1 for each value of rack while there are fewer than minDomains; the 3 nodes that match can hold 2."),
        argumentSet(
            "exclusive replicas need a large enough domain each",
            Workloads.lws(
                "annotations: {leaderworkerset.sigs.k8s.io/exclusive-topology: rack}",
                "replicas: 2",
                template("", gpus(3), "")),
            "no-domain: Each replica needs 12 nvidia.com/gpu in a domain of rack that it has to itself; there are 2 such groups, and only 1 domain is large enough. Those that start will wait for the rest."),
        argumentSet(
            "pods that share a ReadWriteOnce claim may share a node",
            claim("ReadWriteOnce", "") + gang(2, gpus(4), mount),
            NOTHING),
        argumentSet(
            "and must",
            claim("ReadWriteOnce", "") + gang(3, gpus(4), mount),
            "one-node-volume: The gang needs 12 nvidia.com/gpu on one node, since its pods share the ReadWriteOnce claim \"data\"; the best node can hold 8."),
        argumentSet(
            "unless the driver attaches nothing",
            claim("ReadWriteOnce", "volumeName: v")
                + object("v1", "PersistentVolume", "v", "spec: {csi: {driver: files}}")
                + object("storage.k8s.io/v1", "CSIDriver", "files", "spec: {attachRequired: false}")
                + gang(3, gpus(4), mount),
            NOTHING),
        argumentSet(
            "a bound volume brings its node affinity",
            claim("ReadWriteMany", "volumeName: v")
                + object(
                    "v1",
                    "PersistentVolume",
                    "v",
                    "spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [b]}]}]}}}")
                + gang(1, "", "nodeSelector: {rack: a}, " + mount),
            "no-node: The pod can never be scheduled: no node that meets its nodeSelector (2 of 3) can reach the volume of claim \"data\"."));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void onThreeNodes(String yaml, String expected) {
    assertThat(String.join("\n", said(THREE + yaml))).isEqualTo(expected);
  }

  @Test
  void daemonsCountUnlessTheGangMayPreemptThem() {
    String daemon =
        Workloads.object(
            "apps/v1",
            "DaemonSet",
            "namespace: other",
            "template: " + template("", "resources: {requests: {cpu: 1}}", ""));
    String allCpus = "resources: {requests: {cpu: 64}}";

    assertThat(said(THREE + daemon + gang(1, allCpus, "")))
        .singleElement()
        .asString()
        .startsWith("beside-daemons");
    assertThat(said(THREE + daemon + gang(1, allCpus, "priorityClassName: high"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"auto, workload, WARN", "fixed, workload, DENY", "fixed, '', WARN", "off, workload,"})
  void onlyAGangOnFixedNodesCanBeDenied(String nodes, String level, Severity expected) {
    String yaml = THREE + job(4, "", template(level.isEmpty() ? "" : GANG, gpus(8), ""));

    assertThat(findings(yaml, "{fit: {nodes: '%s'}, rules: {fit.*: deny}}".formatted(nodes)))
        .extracting(Finding::severity)
        .containsExactlyElementsOf(Stream.ofNullable(expected).toList());
  }
}
