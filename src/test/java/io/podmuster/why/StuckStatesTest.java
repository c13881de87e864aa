package io.podmuster.why;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Overview;
import io.podmuster.testing.Fixtures;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The last sentence in each stuck state. The schedulers' and operators' messages are as the real
 * programs word them.
 */
class StuckStatesTest {
  private static final String WAIT = "; wait for other pods to finish, or add nodes.";
  private static final String FEWER = "; run fewer or smaller pods, or let them use more nodes.";
  private static final String VOLCANO = "scheduling.volcano.sh/v1beta1";
  private static final String HELD_BACK =
      "status: {phase: Pending, conditions: [{type: Unschedulable, status: 'True', message: '2/2 tasks in gang unschedulable: pod group is not ready'}]}";
  private static final String APART =
      "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: x}}}]}}";

  private static Arguments state(
      String story, StuckCluster scene, String cause, String conclusion) {
    return arguments(story, scene, "Job", cause, conclusion);
  }

  private static Arguments state(
      String story, StuckCluster scene, String kind, String cause, String conclusion) {
    return arguments(story, scene, kind, cause, conclusion);
  }

  static Stream<Arguments> nodes() {
    return Stream.of(
        state(
            "pods of two shapes fit one by one, and not together",
            new StuckCluster(3)
                .job("w", 4, 5, "")
                .pods("Job", "w", 4, 4)
                .edit("Pod", "w-0", gpus(8))
                .edit("Pod", "w-1", gpus(8)),
            "never-fits",
            "Never on today's nodes: the gang needs 26 nvidia.com/gpu; the 3 nodes that match can hold 24"
                + FEWER),
        state(
            "a cordoned node is not free",
            new StuckCluster(3)
                .gang("w", 3, 8)
                .occupy(1, 0)
                .edit("Node", "n2", "spec: {unschedulable: true}"),
            "nodes-unavailable",
            "Not yet: the gang needs 24 nvidia.com/gpu, and the nodes that match have 16 free at best, since some are out of service; have the nodes or devices that are cordoned or unwell brought back, or add nodes."),
        state(
            "nor is a failed device",
            new StuckCluster(3)
                .gang("w", 3, 8)
                .occupy(1, 0)
                .edit(
                    "Node",
                    "n2",
                    "status: {capacity: {nvidia.com/gpu: 8}, allocatable: {nvidia.com/gpu: 7}}"),
            "nodes-unavailable",
            "Not yet: the gang needs 24 nvidia.com/gpu, and the nodes that match have 23 free at best, since some are out of service; have the nodes or devices that are cordoned or unwell brought back, or add nodes."),
        state(
            "a daemon never ends",
            new StuckCluster(3)
                .gang("w", 3, 8)
                .occupy(1, 0)
                .edit(
                    "Pod",
                    "elsewhere/on-0",
                    "metadata: {ownerReferences: [{kind: DaemonSet, name: d, controller: true}]}"),
            "never-fits",
            "Probably never: the gang needs 24 nvidia.com/gpu, and the nodes that match have 23 free beside the pods of DaemonSets and static pods, which never end; ask for less, or add larger nodes."),
        state(
            "two broken gangs hold the nodes",
            new StuckCluster(4).gang("w", 3, 8).place("w", 0, 1).gang("v", 3, 8).place("v", 2, 3),
            "nodes-full",
            "Not yet: pod w-2 needs 8 nvidia.com/gpu, and the nodes that match have 0 free beside Job v, which is broken and holds its nodes idle; repair or delete that workload, or add nodes."),
        state(
            "running members count",
            new StuckCluster(3).gang("w", 4, 8).place("w", 0, 1),
            "never-fits",
            "Never on today's nodes: the gang needs 32 nvidia.com/gpu; the 3 nodes that match can hold 24"
                + FEWER),
        state(
            "a member is tied to the node that its leader fills",
            new StuckCluster(3)
                .gang("w", 2, 8)
                .place("w", 2)
                .edit("Pod", "w-1", "spec: {nodeSelector: {kubernetes.io/hostname: n2}}"),
            "never-fits",
            "Never on today's nodes: pod w-1 needs 8 nvidia.com/gpu, and the nodes that match have 0 free beside the workload's 1 placed pod; restart the workload so that its pods are placed anew, make it smaller, or add nodes."),
        state(
            "anti-affinity needs more nodes",
            new StuckCluster(3).gang("w", 4, 1, APART),
            "never-fits",
            "Never on today's nodes: the gang needs 4 pods, which its anti-affinity puts on different values of kubernetes.io/hostname; the 3 nodes that match can hold 3; run fewer pods, or drop that demand."),
        state(
            "a service has grown past the nodes",
            new StuckCluster(2).statefulSet("w", 3, 8, 2).place("w", 0, 1),
            "StatefulSet",
            "never-fits",
            "Never on today's nodes: pod w-2 needs 8 nvidia.com/gpu, and the nodes that match have 0 free beside the workload's 2 placed pods; run fewer pods at once, or add nodes."),
        state(
            "a rollout waits for a new pod to become ready",
            surge().edit("Pod", "w-1", "status: {conditions: []}"),
            "StatefulSet",
            "nodes-full",
            "Not yet: pod w-2 needs 8 nvidia.com/gpu, and the nodes that match have 0 free beside the workload's 2 placed pods; if the rollout does not go on, see why its new pods are not ready or its old ones do not end."),
        state(
            "a rollout has no room for its surge",
            surge(),
            "StatefulSet",
            "never-fits",
            "Probably never: pod w-2 needs 8 nvidia.com/gpu, and the nodes that match have 0 free beside the workload's 2 placed pods; let the rollout remove old pods first, or add nodes."),
        state(
            "a Job's extra pod runs when another has finished",
            new StuckCluster(2).job("w", 3, 8, "").pods("Job", "w", 3, 2).place("w", 0, 1),
            "nodes-full",
            "Not yet: the nodes are full: pod w-2 needs 8 nvidia.com/gpu, and the nodes that match have 0 free"
                + WAIT),
        state(
            "pods that have succeeded need no node under Volcano",
            new StuckCluster(2)
                .gang("w", 3, 8)
                .place("w", 0, 1)
                .edit("Pod", "w-0", "status: {phase: Succeeded}")
                .occupy(8, 0),
            "nodes-full",
            "Not yet: the nodes are full: pod w-2 needs 8 nvidia.com/gpu, and the nodes that match have 0 free"
                + WAIT),
        state(
            "a claim of one pod is not taken for a claim of all",
            new StuckCluster(2)
                .gang("w", 2, 8)
                .edit("Pod", "w-0", claim("a"))
                .edit("Pod", "w-1", claim("b"))
                .occupy(8, 0)
                .add(
                    "v1",
                    "PersistentVolumeClaim",
                    "a",
                    "spec: {accessModes: [ReadWriteOnce], volumeName: a}")
                .add(
                    "v1",
                    "PersistentVolume",
                    "a",
                    "spec: {accessModes: [ReadWriteOnce], csi: {driver: disk}}")
                .add("storage.k8s.io/v1", "CSIDriver", "disk", "spec: {attachRequired: true}"),
            "nodes-full",
            "Not yet: the nodes are full: the gang needs 16 nvidia.com/gpu, and the nodes that match have 8 free"
                + WAIT),
        state(
            "enough is free, in pieces",
            new StuckCluster(3).gang("w", 2, 6).occupy(4, 0, 1, 2),
            "nodes-fragmented",
            "Not yet: the free room is fragmented: the gang needs 12 nvidia.com/gpu, and the nodes that match have 12 free, but not in pieces that fit; wait for other pods to finish, move them onto fewer nodes, or use smaller pods."),
        state(
            "an autoscaler exists",
            new StuckCluster(1)
                .gang("w", 2, 8)
                .add("v1", "ConfigMap", "kube-system/cluster-autoscaler-status", "data: {}"),
            "needs-nodes",
            "Not yet: the gang needs 16 nvidia.com/gpu; the one node that matches can hold 8, but Cluster Autoscaler may add nodes; if that does not happen, run fewer or smaller pods, or let them use more nodes."),
        state(
            "the autoscaler has declined",
            new StuckCluster(1)
                .gang("w", 2, 8)
                .add("v1", "ConfigMap", "kube-system/cluster-autoscaler-status", "data: {}")
                .event("Pod", "w-0", "Normal", "NotTriggerScaleUp", ""),
            "never-fits",
            "Never on today's nodes: the gang needs 16 nvidia.com/gpu; the one node that matches can hold 8, and the autoscaler will add no node"
                + FEWER),
        state(
            "no pod exists yet",
            new StuckCluster(1).job("w", 2, 8, ""),
            "never-fits",
            "Never on today's nodes: the gang needs 16 nvidia.com/gpu; the one node that matches can hold 8"
                + FEWER));
  }

  static Stream<Arguments> reasons() {
    String cannot = "Not yet: the scheduler cannot place the gang (";
    return Stream.of(
        state(
            "one pod has the reason",
            wouldFitBut(
                "0/3 nodes are unavailable: 3 node(s) didn't have free ports for the requested pod ports."),
            "scheduler",
            cannot
                + "0/3 nodes are unavailable: 3 node(s) didn't have free ports for the requested pod ports); move the pods that they clash with, or loosen that demand."),
        state(
            "only the PodGroup has it",
            new StuckCluster(3)
                .gang("w", 2, 1)
                .edit(
                    "PodGroup",
                    "w",
                    "status: {phase: Inqueue, conditions: [{type: Unschedulable, status: 'True', message: '2/2 tasks in gang unschedulable: pod group is not ready, 2 Pending. Origin reason is w-1: 0/3 nodes are unavailable: 3 pod has unbound immediate PersistentVolumeClaims.'}]}"),
            "volume",
            cannot
                + "0/3 nodes are unavailable: 3 pod has unbound immediate PersistentVolumeClaims); see to the pods' PersistentVolumeClaims, since more room will not help."),
        state(
            "nodes that the pods may not use are called full",
            wouldFitBut(
                "0/9 nodes are unavailable: 3 node(s) were unschedulable, 6 Insufficient nvidia.com/gpu."),
            "nodes-unavailable",
            cannot
                + "0/9 nodes are unavailable: 3 node(s) were unschedulable, 6 Insufficient nvidia.com/gpu); have the nodes that are cordoned or unwell brought back."),
        state(
            "the scheduler finds no room on nodes that nobody uses",
            wouldFitBut("0/3 nodes are unavailable: 3 Insufficient cpu."),
            "nodes-full",
            cannot
                + "0/3 nodes are unavailable: 3 Insufficient cpu); ask for less or add nodes if that lasts, since no other workload uses the nodes that match."),
        state(
            "the nodes cannot be read",
            wouldFitBut("0/3 nodes are available: 3 Insufficient cpu. preemption: none")
                .without("Node"),
            "nodes-full",
            cannot
                + "0/3 nodes are available: 3 Insufficient cpu); compare the requests with the nodes, since waiting helps only if the pods fit empty ones."),
        state(
            "coscheduling prints Go structures",
            new StuckCluster(3)
                .gang("w", 2, 8)
                .occupy(8, 0, 1)
                .says(
                    "w-0",
                    "0/3 nodes are available: pre-filter pod w-0 cannot find enough sibling pods, current pods number: 1")
                .says(
                    "w-1",
                    "0/3 nodes are available: resource gap: map[nvidia.com/gpu:{{8 0} {<nil>}  DecimalSI}]. PodGroup w gets rejected"),
            "nodes-full",
            "Not yet: the nodes are full: the gang needs 16 nvidia.com/gpu, and the nodes that match have 8 free (Insufficient nvidia.com/gpu on all nodes together)"
                + WAIT),
        state(
            "the nodes are full, and no scheduler has looked",
            new StuckCluster(1).gang("w", 1, 8).occupy(8, 0).says("w-0", ""),
            "nodes-full",
            "Not yet: the nodes are full: pod w-0 needs 8 nvidia.com/gpu, and the nodes that match have 0 free; wait for other pods to finish, or add nodes, and check that scheduler volcano is running, since it has said nothing."),
        state(
            "a placed pod cannot attach its volume",
            new StuckCluster(1)
                .gang("w", 1, 8)
                .edit("Pod", "w-0", "spec: {nodeName: n0}")
                .event("Pod", "w-0", "Warning", "FailedAttachVolume", "Multi-Attach error"),
            "failing",
            "Not yet: pod w-0 has a node and cannot start (Multi-Attach error); remove that obstacle, and the kubelet will try again."));
  }

  static Stream<Arguments> queues() {
    String enlarge = ", or have the queue enlarged, since more nodes will not help.";
    return Stream.of(
        state(
            "the queue is full and the nodes are not",
            inQueue(
                "spec: {capability: {nvidia.com/gpu: 8}}, status: {allocated: {nvidia.com/gpu: 8}}"),
            "queue",
            "Not yet: Volcano queue small is full: 8 of its 8 nvidia.com/gpu are in use, and the gang needs 8; wait for other workloads in that queue to finish"
                + enlarge),
        state(
            "the queue is closed, and the nodes are full",
            inQueue("status: {state: Closed}").occupy(8, 0, 1, 2),
            "queue",
            "Not yet: Volcano queue small is closed; name another queue, or have this one opened."),
        state(
            "the group's queue is missing",
            inQueue("spec: {}").edit("PodGroup", "w", "spec: {queue: gone}").occupy(8, 0, 1, 2),
            "invalid",
            "Never: Volcano queue gone does not exist; name another queue, or have this one created."),
        state(
            "the nodes are full and the queue is not",
            inQueue(
                    "spec: {capability: {nvidia.com/gpu: 80}}, status: {allocated: {nvidia.com/gpu: 24}}")
                .occupy(8, 0, 1, 2),
            "nodes-full",
            "Not yet: the nodes are full: the gang needs 8 nvidia.com/gpu, and the nodes that match have 0 free"
                + WAIT),
        state(
            "another group's reservation fills the queue",
            inQueue("spec: {capability: {nvidia.com/gpu: 8}}")
                .add(
                    VOLCANO,
                    "PodGroup",
                    "team-b/left",
                    "spec: {queue: small, minResources: {nvidia.com/gpu: 4}}, status: {phase: Inqueue}"),
            "queue",
            "Not yet: Volcano queue small is full: 0 of its 8 nvidia.com/gpu are in use and 4 reserved for PodGroup team-b/left, and the gang needs 8; see in podmuster status why that reservation is not used"
                + enlarge),
        state(
            "the parent queue is full",
            inQueue("spec: {parent: org}")
                .add(
                    VOLCANO,
                    "Queue",
                    "org",
                    "spec: {parent: small, capability: {nvidia.com/gpu: 8}}, status: {allocated: {nvidia.com/gpu: 4}}"),
            "queue",
            "Not yet: Volcano queue org, above small, is full: 4 of its 8 nvidia.com/gpu are in use, and the gang needs 8; wait for other workloads in that queue to finish"
                + enlarge),
        state(
            "a service's own pods fill its queue",
            new StuckCluster(3)
                .statefulSet("w", 2, 8, 1)
                .place("w", 0)
                .add(
                    VOLCANO,
                    "Queue",
                    "default",
                    "spec: {capability: {nvidia.com/gpu: 8}}, status: {allocated: {nvidia.com/gpu: 8}}")
                .edit(
                    "StatefulSet",
                    "w",
                    "spec: {template: {metadata: {annotations: {podmuster.io/min-count: '1'}}}}"),
            "StatefulSet",
            "invalid",
            "Never: pod w-1 needs 8 nvidia.com/gpu beside the 8 of its own placed pods, and Volcano queue default allows 8; ask for less, name a larger queue, or have this one enlarged."),
        state(
            "KAI finds the queue full",
            underKai(16),
            "queue",
            "Not yet: KAI queue team is full (at its limit); wait for other workloads in that queue to finish"
                + enlarge),
        state(
            "KAI's limit is below the gang",
            underKai(4),
            "invalid",
            "Never: KAI queue team cannot hold the gang (at its limit); ask for less, or name another queue."),
        state(
            "Kueue's quota is used",
            underKueue("insufficient unused quota for nvidia.com/gpu in flavor f, 8 more needed"),
            "queue",
            "Not yet: Kueue queue q is full (insufficient unused quota for nvidia.com/gpu in flavor f, 8 more needed); wait for other workloads to finish, or have the quota raised, since more nodes will not help."),
        state(
            "Kueue finds no domain",
            underKueue("topology \"racks\" allows to fit only 1 out of 2 pod(s)"),
            "queue",
            "Not yet: Kueue finds no room on the nodes (topology \"racks\" allows to fit only 1 out of 2 pod(s)); free or add nodes in one topology domain, since more quota will not help."),
        state(
            "Kueue's quota is too small",
            underKueue("request (8) > maximum capacity (4)"),
            "invalid",
            "Never: Kueue finds that queue q cannot hold the workload (request (8) > maximum capacity (4)); ask for less, or name another queue."));
  }

  static Stream<Arguments> quotas() {
    String full = "Not yet: ResourceQuota gpus is full: it has ";
    String raise = "; wait for other pods of the namespace to finish, or have the quota raised.";
    return Stream.of(
        state(
            "two gangs have split the quota",
            partial(partial(new StuckCluster(3), "w", 3), "other", 1).quota(16, 16),
            "quota-deadlock",
            "Never: it is in a deadlock with Job other (4) over ResourceQuota gpus: with 16 of 16 requests.nvidia.com/gpu in use, the gang needs 4 more, and no gang that holds a part can get the rest; delete or suspend one of them, or have the quota raised."),
        state(
            "their pods hold nodes too",
            partial(partial(new StuckCluster(3), "w", 3), "other", 1)
                .place("w", 0, 0, 1)
                .place("other", 1)
                .quota(16, 16),
            "quota-deadlock",
            "Never: it is in a deadlock with Job other (4) over ResourceQuota gpus: with 16 of 16 requests.nvidia.com/gpu in use, the gang needs 4 more, and no gang that holds a part can get the rest; delete or suspend one of them, or have the quota raised."),
        state(
            "a gang without pods waits behind them",
            partial(partial(new StuckCluster(3), "a", 3), "b", 1).job("w", 2, 4, "").quota(16, 16),
            "quota-deadlock",
            "Never: it is in a deadlock with Job a (12), Job b (4) over ResourceQuota gpus: with 16 of 16 requests.nvidia.com/gpu in use, a main pod needs 4 more, and no gang that holds a part can get the rest; delete or suspend one of them, or have the quota raised."),
        state(
            "a running pod will free enough for the other gang",
            partial(partial(new StuckCluster(3), "w", 1), "other", 3).quota(20, 20),
            "quota-full",
            full
                + "20 of 20 requests.nvidia.com/gpu in use, partly by the incomplete Job other (12), and the gang needs 12 more"
                + raise),
        state(
            "running pods hold the quota",
            partial(new StuckCluster(3), "w", 1).quota(16, 16),
            "quota-full",
            full + "16 of 16 requests.nvidia.com/gpu in use, and the gang needs 12 more" + raise),
        state(
            "the quota is for another priority",
            partial(new StuckCluster(3), "w", 1)
                .quota(16, 16)
                .edit(
                    "ResourceQuota",
                    "gpus",
                    "spec: {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}}")
                .event("Job", "w", "Warning", "FailedCreate", "a webhook is down"),
            "refused",
            "Not yet: 1 of 4 pods exist, since creating one failed (a webhook is down); remove that obstacle, and the controller will try again."));
  }

  static Stream<Arguments> operators() {
    String retry = "); remove that obstacle, and the controller will try again.";
    return Stream.of(
        state(
            "KubeRay rejects a cluster",
            ray().event("RayCluster", "w", "Warning", "InvalidRayClusterSpec", "bad"),
            "RayCluster",
            "invalid",
            "Never: its operator finds RayCluster w invalid (bad); correct the spec."),
        state(
            "the spec has been edited since",
            ray()
                .event("RayCluster", "w", "Warning", "InvalidRayClusterSpec", "bad")
                .edit(
                    "RayCluster",
                    "w",
                    "metadata: {managedFields: [{time: '2026-01-01T11:59:00Z', fieldsV1: {'f:spec': {}}}]}"),
            "RayCluster",
            "members-missing",
            "Not yet: no pod exists; if that lasts, check that the RayCluster controller is running."),
        state(
            "only a condition is left of a refusal",
            ray()
                .edit(
                    "RayCluster",
                    "w",
                    "status: {conditions: [{type: ReplicaFailure, status: 'True', reason: FailedCreateHeadPod, message: denied}]}"),
            "RayCluster",
            "refused",
            "Not yet: no pod exists, since creating one failed (denied" + retry),
        state(
            "a RayJob has failed validation",
            new StuckCluster(1)
                .add(
                    "ray.io/v1",
                    "RayJob",
                    "w",
                    "spec: {entrypoint: x, clusterSelector: {ray.io/cluster: c}}, status: {jobDeploymentStatus: ValidationFailed, reason: ValidationFailed, message: bad}"),
            "RayJob",
            "invalid",
            "Never: its operator finds RayJob w invalid (bad); correct the spec."),
        state(
            "the API server finds the pod invalid",
            new StuckCluster(1)
                .job("w", 1, 1, "")
                .event("Job", "w", "Warning", "FailedCreate", "Pod \"w-a\" is invalid: spec.x"),
            "invalid",
            "Never: no pod exists, since creating one failed (Pod \"w-a\" is invalid: spec.x); correct the field that the API server names."),
        state(
            "a refusal is older than the latest pod",
            new StuckCluster(1)
                .job("w", 2, 1, "")
                .pods("Job", "w", 1, 1)
                .says("w-0", "")
                .event("Job", "w", "Warning", "FailedCreate", "down")
                .edit("Pod", "w-0", "metadata: {creationTimestamp: '2026-01-01T11:59:00Z'}"),
            "scheduler",
            "Not yet: scheduler volcano has said nothing of pod w-0; if that lasts, check that a scheduler of that name is running."),
        state(
            "JobSet refuses a follower on purpose",
            new StuckCluster(2)
                .job("w", 2, 8, "")
                .pods("Job", "w", 1, 1)
                .occupy(8, 0, 1)
                .event(
                    "Job",
                    "w",
                    "Warning",
                    "FailedCreate",
                    "leader pod not yet scheduled, not creating follower pod. this is an expected, transient error"),
            "nodes-full",
            "Not yet: the nodes are full: pod w-0 needs 8 nvidia.com/gpu, and the nodes that match have 0 free"
                + WAIT),
        state(
            "a pod with the label was never stamped",
            new StuckCluster(1)
                .gang("w", 1, 8)
                .place("w", 0)
                .edit(
                    "Pod",
                    "w-0",
                    "metadata: {labels: {podmuster.io/group: null}, annotations: null}"),
            "none",
            "Running: the pod is running, and pod w-0 has the gang label but no group, since Podmuster's webhook did not see it being created; check that Podmuster mutates the pods of this namespace, and recreate the pods."));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"nodes", "reasons", "queues", "quotas", "operators"})
  void concludes(String story, StuckCluster scene, String kind, String cause, String conclusion) {
    Diagnosis diagnosis = scene.why(kind, "w");

    assertThat(diagnosis.conclusion()).isEqualTo(conclusion);
    assertThat(diagnosis.cause()).hasToString(cause);
    assertThat(diagnosis.never()).isEqualTo(conclusion.startsWith("Never"));
  }

  @Test
  void aGangAboveTheQuotaIsNotToldToWait() {
    assertThat(partial(new StuckCluster(3), "w", 3).quota(12, 12).why("Job", "w").conclusion())
        .startsWith("Never: ")
        .contains("16", "12")
        .doesNotContain("wait for");
  }

  @Test
  void aGroupThatIsNotLetInNamesWhoHasTheRoom() {
    StuckCluster scene =
        inQueue("spec: {}")
            .event("PodGroup", "w", "Normal", "Unschedulable", "resource in cluster is overused")
            .add(
                VOLCANO,
                "PodGroup",
                "left",
                "spec: {minMember: 3, minResources: {nvidia.com/gpu: 24}}, status: {phase: Inqueue}");

    assertThat(scene.why("Job", "w").conclusion())
        .startsWith(
            "Not yet: PodGroup "
                + scene.groupOf("w")
                + " has not been let into Volcano queue small (resource in cluster is overused), while 24 nvidia.com/gpu are reserved for PodGroup left;");
    assertThat(scene.why("PodGroup", "left").conclusion())
        .isEqualTo(
            "Not yet: PodGroup left has no active pod, and still reserves 24 nvidia.com/gpu; delete it, unless its pods are about to be created.");
  }

  @Test
  void aMemberThatWasNeverStampedLeavesItsGroupShortForGood() {
    StuckCluster scene =
        new StuckCluster(3)
            .gang("w", 3, 1)
            .edit(
                "Pod", "w-2", "metadata: {labels: {podmuster.io/group: null}, annotations: null}");

    assertThat(scene.why("Job", "w").conclusion())
        .startsWith("Never: PodGroup " + scene.groupOf("w") + " needs 3 pods and has 2")
        .contains("pod w-2 has the gang label but no group")
        .endsWith("recreate the pods.");
  }

  @Test
  void podsThatWouldFitShareOneLine() {
    assertThat(wouldFitBut("0/3 nodes are unavailable: 3 Insufficient cpu.").why("Job", "w").tree())
        .contains(
            "7 pods without a node: w-0, w-1, w-2 and 4 more",
            "waiting for the rest of the gang",
            "1 pod without a node: w-7",
            "3 Insufficient cpu");
  }

  @Test
  void withoutThePodsOfOtherNamespacesItClaimsOnlyWhatItSees() {
    StuckCluster scene =
        new StuckCluster(3).gang("w", 2, 6).gang("other", 3, 4).place("other", 0, 1, 2);
    ClusterView oneNamespace =
        new ForwardingView(scene.context().cluster()) {
          @Override
          public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
            return overview.kind().namespaced() ? Optional.empty() : behind.overview(overview);
          }
        };

    Diagnosis diagnosis =
        Diagnosis.of(
            Field.of(scene.find("Job", "w")),
            scene.context().with(oneNamespace),
            StuckCluster.NOW,
            () -> Map.of("pods", "forbidden"));

    assertThat(diagnosis.conclusion())
        .isEqualTo(
            "Not yet, as far as could be read: the nodes are full: the gang needs 12 nvidia.com/gpu, and the nodes that match have 12 free at most, in pieces that do not fit"
                + WAIT);
  }

  @Test
  void writesOneJsonObject() {
    StuckCluster scene =
        new StuckCluster(2)
            .gang("w", 2, 8)
            .place("w", 0)
            .occupy(8, 1)
            .says("w-1", "one\u001b[2Jtwo");

    ObjectNode json = scene.why("Pod", "w-1").toJson();

    assertThat(json.remove("tree").path("children").path(1).path("text").asText())
        .startsWith("PodGroup " + scene.groupOf("w"));
    assertThat(Json.parse(json.toString()))
        .isEqualTo(
            Json.parse(
                Fixtures.tree(
                        """
        apiVersion: v1
        kind: Pod
        namespace: team-a
        name: w-1
        verdict: not-yet
        never: false
        cause: nodes-full
        conclusion: 'Not yet: the nodes are full: pod w-1 needs 8 nvidia.com/gpu, and the nodes that match have 0 free (one [2Jtwo)%s'
        top: {apiVersion: batch/v1, kind: Job, namespace: team-a, name: w}
        pods: {expected: 2, existing: 2, running: 1}
        gangs: [{name: %s, state: broken, minimum: 2, members: 2, placed: 1, since: '2026-01-01T11:00:00Z', idle: {nvidia.com/gpu: 8}, reserved: {}}]
        unread: {}
        """
                            .formatted(WAIT, scene.groupOf("w")))
                    .toString()));
  }

  /** Two replicas that are ready, and a third pod. */
  private static StuckCluster surge() {
    String ready = "status: {conditions: [{type: Ready, status: 'True'}]}";
    return new StuckCluster(2)
        .statefulSet("w", 3, 8, 1)
        .place("w", 0, 1)
        .edit("StatefulSet", "w", "spec: {replicas: 2}")
        .edit("Pod", "w-0", ready)
        .edit("Pod", "w-1", ready);
  }

  private static String gpus(int count) {
    return "spec: {containers: [{name: main, resources: {limits: {nvidia.com/gpu: %d}}}]}"
        .formatted(count);
  }

  private static String claim(String name) {
    return "spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: %s}}]}"
        .formatted(name);
  }

  /** Volcano names a node for each pod but the last. */
  private static StuckCluster wouldFitBut(String reason) {
    StuckCluster scene = new StuckCluster(3).gang("w", 8, 1);
    for (int i = 0; i < 7; i++) {
      scene.says(
          "w-" + i,
          "Pod team-a/w-%d can possibly be assigned to n%d, once minAvailable is satisfied"
              .formatted(i, i % 3));
    }
    return scene.says("w-7", reason);
  }

  private static StuckCluster inQueue(String queue) {
    return new StuckCluster(3)
        .gang("w", 2, 4)
        .edit("PodGroup", "w", "spec: {queue: small}, " + HELD_BACK)
        .add(VOLCANO, "Queue", "small", queue)
        .add(VOLCANO, "Queue", "default", "spec: {}");
  }

  private static StuckCluster underKai(int limit) {
    StuckCluster scene =
        new StuckCluster(3)
            .gang("w", 2, 4)
            .add(
                "scheduling.run.ai/v2alpha2",
                "PodGroup",
                "pg",
                "spec: {minMember: 2, queue: team}, status: {schedulingConditions: [{status: 'True', reasons: [{reason: OverLimit, message: at its limit, details: {queueDetails: {podGroupRequestedResources: {nvidia.com/gpu: 8}, queueResourceLimits: {nvidia.com/gpu: %d, cpu: -1}}}}]}]}"
                    .formatted(limit));
    for (String pod : List.of("w-0", "w-1")) {
      scene
          .edit("Pod", pod, "metadata: {labels: null, annotations: null}")
          .edit(
              "Pod",
              pod,
              "metadata: {annotations: {pod-group-name: pg}}, spec: {schedulerName: kai-scheduler}")
          .says(pod, "");
    }
    return scene;
  }

  private static StuckCluster underKueue(String message) {
    StuckCluster scene =
        new StuckCluster(3)
            .job("w", 2, 4, "")
            .edit(
                "Job",
                "w",
                "metadata: {labels: {kueue.x-k8s.io/queue-name: q}}, spec: {suspend: true}")
            .add(
                "kueue.x-k8s.io/v1beta2",
                "Workload",
                "job-w",
                "metadata: {ownerReferences: [{uid: Job-w}]}, spec: {queueName: q, podSets: [{name: main}]}");
    scene
        .find("Workload", "job-w")
        .withArray("/status/conditions")
        .addObject()
        .put("type", "QuotaReserved")
        .put("status", "False")
        .put("reason", "Pending")
        .put("message", message);
    return scene;
  }

  /** A gang of four pods of 4 GPUs, of which only some exist. */
  private static StuckCluster partial(StuckCluster scene, String name, int pods) {
    return scene.job(name, 4, 4, "").pods("Job", name, pods, 4);
  }

  private static StuckCluster ray() {
    return new StuckCluster(1)
        .add(
            "ray.io/v1",
            "RayCluster",
            "w",
            "spec: {headGroupSpec: {template: {spec: {containers: [{name: ray, image: app}]}}}}");
  }
}
