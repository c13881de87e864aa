package io.podmuster.interop;

import static io.podmuster.interop.Lane.NODES;
import static io.podmuster.interop.Scenario.whole;
import static io.podmuster.testing.Provider.VOLCANO;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import java.util.List;
import java.util.stream.Stream;

/** Stuck states that are played only for what why, status and the leader say of them. */
final class WhyScenarios {
  private static final String GANGS = "podmuster_stuck_gangs";
  private static final String ACCELERATORS = "podmuster_stuck_accelerators";
  private static final String REFUSAL = "not in this lane";

  private WhyScenarios() {}

  static Stream<Scenario> all() {
    return Stream.of(
            Stream.of(
                whole("why/mixed-gang", WhyScenarios::mixedGang),
                whole("why/reason-on-one-pod", WhyScenarios::reasonOnOnePod),
                whole("why/anti-affinity", WhyScenarios::antiAffinity),
                whole("why/unbound-claim", WhyScenarios::unboundClaim),
                whole("why/missing-claim", WhyScenarios::missingClaim),
                whole("why/no-device", WhyScenarios::noDevice).on(VOLCANO),
                whole("why/exclusive-placement", WhyScenarios::exclusivePlacement),
                whole("why/broken-gang", WhyScenarios::brokenGang),
                whole("why/above-quota", WhyScenarios::aboveQuota),
                whole("why/quota-deadlock", WhyScenarios::quotaDeadlock),
                whole("why/kueue-queue-full", WhyScenarios::kueueQueueFull),
                whole("why/kueue-admitted-nodes-full", WhyScenarios::admittedToFullNodes),
                whole("why/volcano-queue-full", WhyScenarios::volcanoQueueFull).on(VOLCANO),
                whole("why/volcano-reservation", WhyScenarios::volcanoReservation).on(VOLCANO),
                whole("why/volcano-queue-tree", WhyScenarios::volcanoQueueTree)
                    .on(VOLCANO)
                    .with(Setup.QUEUE_TREE),
                whole("why/ray-invalid-pod", WhyScenarios::invalidRayPod).on(VOLCANO)),
            Stream.of(
                    Subject.JOB,
                    Subject.DEPLOYMENT,
                    Subject.STATEFULSET,
                    Subject.LWS,
                    Subject.JOBSET,
                    Subject.TRAINJOB,
                    Subject.RAYCLUSTER,
                    Subject.RAYJOB,
                    Subject.MPIJOB)
                .map(kind -> refused(kind, "pods")),
            Stream.of(
                refused(Subject.LWS, "statefulsets"),
                refused(Subject.JOBSET, "jobs"),
                refused(Subject.TRAINJOB, "jobsets"),
                refused(Subject.RAYJOB, "rayclusters")))
        .flatMap(each -> each);
  }

  /** Each role fits by itself. */
  private static void mixedGang(Lane lane) {
    lane.workload("jobset-mixed").apply().awaitWaiting(0, 4, Stuck.TOO_LARGE, "needs 26 ");
    lane.awaitMetric(GANGS, 1, "cause=\"never-fits\"");
  }

  /** Eleven of twelve pods would fit. */
  private static void reasonOnOnePod(Lane lane) {
    lane.workload("job", "hog").set("UNIT", 2).scale(1).awaitBound(1);
    lane.workload("job")
        .set("UNIT", 2)
        .scale(12)
        .awaitWaiting(0, 12, Stuck.NODES_FULL, "needs 24 ", "have 22 free");
    lane.awaitMetric(GANGS, 1, "cause=\"nodes-full\"");
  }

  private static void antiAffinity(Lane lane) {
    String apart =
        "{affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: %s, operator: Exists}]}}]}}}"
            .formatted(Manifest.OWNER);
    small(lane, "large", apart)
        .scale(NODES + 1)
        .awaitWaiting(0, NODES + 1, Stuck.TOO_LARGE, "anti-affinity")
        .delete();
    small(lane, "first", apart).scale(1).awaitBound(1);
    small(lane, "w", apart)
        .apply()
        .awaitWaiting(
            0,
            NODES,
            Stuck.BY_THE_SCHEDULER,
            "anti-affinity",
            "; move the pods that they clash with");
  }

  private static void unboundClaim(Lane lane) {
    lane.apply(
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}");
    small(lane, "w", volume("data"))
        .apply()
        .awaitWaiting(0, NODES, Stuck.NO_VOLUME, "PersistentVolumeClaim");
  }

  private static void missingClaim(Lane lane) {
    small(lane, "w", volume("dtaa")).apply().awaitActive(NODES).explained(Stuck.NO_VOLUME, "dtaa");
  }

  private static String volume(String claim) {
    return "{volumes: [{name: data, persistentVolumeClaim: {claimName: %s}}]}".formatted(claim);
  }

  private static void noDevice(Lane lane) {
    lane.workload("device-claims").apply();
    small(lane, "w", "{resourceClaims: [{name: devices, resourceClaimTemplateName: two}]}")
        .apply()
        .awaitWaiting(0, NODES, Stuck.TOO_LARGE, "device");
  }

  private static Workload small(Lane lane, String name, String podSpec) {
    return lane.workload("job", name).set("UNIT", 1).set("POD_SPEC", podSpec);
  }

  /** One Job's leader takes the zone that has a single node. */
  private static void exclusivePlacement(Lane lane) {
    for (int node = 0; node < NODES; node++) {
      lane.api()
          .patch(
              Kinds.NODE,
              lane.node(node),
              "metadata: {labels: {example.com/zone: %s-%d}}".formatted(lane.name(), node / 2));
    }
    Workload set =
        lane.workload("jobset-exclusive")
            .level("replica")
            .apply()
            .awaitWaiting(NODES, 1, Stuck.TOO_LARGE, "beside the workload's");
    assertThat(set.explained(Stuck.TOO_LARGE).get("idle").key(lane.gpu()).numberOr(0)).isEqualTo(8);
    lane.awaitMetric(ACCELERATORS, 8, "cause=\"never-fits\"", "use=\"idle\"");
  }

  /** The waiting gang takes the node of a lost member before its replacement exists. */
  private static void brokenGang(Lane lane) {
    Workload first = lane.workload("job", "first").set("UNIT", 8).scale(2).awaitBound(2);
    Workload second =
        lane.workload("job", "second").set("UNIT", 8).scale(2).awaitWaiting(0, 2, Stuck.NODES_FULL);
    first.lose(first.active().subList(0, 1));
    second.awaitBound(2);
    Field listed = first.awaitWaiting(1, 1, Stuck.NODES_FULL).explained(Stuck.NODES_FULL);

    assertThat(listed.get("state").text()).isEqualTo("broken");
    assertThat(listed.get("idle").key(lane.gpu()).numberOr(0)).isEqualTo(8);
    lane.awaitMetric(ACCELERATORS, 8, "cause=\"nodes-full\"", "use=\"idle\"");
    lane.await(
        "an Event on the Job",
        () ->
            lane.api().list(Kinds.EVENT).stream()
                .map(Field::of)
                .anyMatch(
                    event ->
                        event.get("reason").is("GangBroken")
                            && event.get("involvedObject", "name").is("first")));
    second.delete();
    first.awaitBound(2);
    assertThat(lane.status()).noneMatch(each -> each.get("state").is("broken"));
    lane.awaitMetric(ACCELERATORS, 0, "use=\"idle\"");
  }

  private static void aboveQuota(Lane lane) {
    limit(lane, 16);
    Field listed =
        lane.workload("job")
            .set("UNIT", 8)
            .apply()
            .awaitActive(2)
            .explained(Stuck.IMPOSSIBLE, "24", "16");
    assertThat(listed.get("reserved").key(lane.gpu()).numberOr(0))
        .as("by the quota, or by Volcano's queue")
        .isIn(16L, 24L);
  }

  /** What the third workload gives back is of use only to the second, and is not enough. */
  private static void quotaDeadlock(Lane lane) {
    limit(lane, 20);
    Workload third = lane.workload("job", "third").set("UNIT", 4).scale(1).awaitBound(1);
    Workload first = lane.workload("job", "first").apply().awaitActive(2);
    first.explained(Stuck.QUOTA_FULL);
    Workload second = lane.workload("job", "second").set("UNIT", 4).scale(4).awaitActive(1);
    third.delete();
    first.explained(Stuck.DEADLOCK, "Job second");
    second.explained(Stuck.DEADLOCK, "Job first");
    lane.awaitMetric(GANGS, 2, "cause=\"quota-deadlock\"");
  }

  private static void limit(Lane lane, int gpus) {
    lane.apply(
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: gpus}, spec: {hard: {requests.$GPU: '%d'}}}"
            .formatted(gpus));
    lane.await(
        "the quota's status",
        () -> lane.api().get(Kinds.RESOURCE_QUOTA, "gpus").path("status").has("used"));
  }

  private static void kueueQueueFull(Lane lane) {
    lane.workload("kueue").apply();
    queued(lane, "first").awaitBound(NODES);
    queued(lane, "w").explained(Stuck.QUEUE_FULL);
    lane.awaitMetric(GANGS, 1, "cause=\"queue\"");
  }

  private static void admittedToFullNodes(Lane lane) {
    lane.workload("kueue").apply();
    lane.startGangOn(NODES);
    Field listed =
        queued(lane, "w").awaitWaiting(0, NODES, Stuck.NODES_FULL).explained(Stuck.NODES_FULL);
    assertThat(listed.get("reserved").key(lane.gpu()).numberOr(0)).isEqualTo(18);
    lane.awaitMetric(ACCELERATORS, 18, "cause=\"nodes-full\"", "use=\"reserved\"");
  }

  private static Workload queued(Lane lane, String name) {
    return lane.workload("job", name).set("LABELS", "{kueue.x-k8s.io/queue-name: gpus}").apply();
  }

  /** Half of the GPUs are free. */
  private static void volcanoQueueFull(Lane lane) {
    lane.workload("volcano-queue").apply();
    lane.workload("job", "first").set("UNIT", 4).apply().awaitBound(NODES);
    lane.workload("job")
        .set("UNIT", 4)
        .scale(2)
        .awaitWaiting(0, 2, Stuck.QUEUE_FULL, "12 of its 12 ");
    lane.awaitMetric(GANGS, 1, "cause=\"queue\"");
  }

  /** No pod runs, and a PodGroup without any keeps every GPU. */
  private static void volcanoReservation(Lane lane) {
    lane.apply(
        "{apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: left}, spec: {minMember: 3, minResources: {$GPU: '24'}}}");
    lane.await(
        "the reservation",
        () ->
            lane.api()
                .get(lane.groupKind(), "left")
                .at("/status/phase")
                .asText()
                .equals("Inqueue"));
    lane.workload("job")
        .apply()
        .awaitWaiting(0, NODES, Stuck.NOT_LET_IN, "reserved for PodGroup left");

    Field worst = lane.status().get(0);
    assertThat(List.of(worst.get("name").text(), worst.get("cause").text()))
        .containsExactly("left", "leftover");
    assertThat(worst.get("reserved").key(lane.gpu()).numberOr(0)).isEqualTo(24);
  }

  private static void volcanoQueueTree(Lane lane) {
    lane.workload("volcano-queue-tree").apply();
    inQueue(lane, "leaf")
        .set("UNIT", 8)
        .scale(2)
        .awaitWaiting(0, 2, Stuck.IMPOSSIBLE, lane.name() + "-org");
    inQueue(lane, "org")
        .set("UNIT", 1)
        .scale(1)
        .awaitActive(1)
        .explained(Stuck.NOT_LET_IN, lane.name() + "-org");
  }

  private static Workload inQueue(Lane lane, String queue) {
    return lane.workload("job", queue)
        .set(
            "POD_ANNOTATIONS",
            "{scheduling.volcano.sh/queue-name: %s-%s}".formatted(lane.name(), queue));
  }

  /** KubeRay adds an init container of this name to each worker. */
  private static void invalidRayPod(Lane lane) {
    lane.workload("raycluster")
        .set("POD_SPEC", "{initContainers: [{name: wait-gcs-ready, image: example.com/app:1}]}")
        .apply()
        .explained(Stuck.IMPOSSIBLE, "wait-gcs-ready");
  }

  /** Each operator has its own way of saying that it could not create something. */
  private static Scenario refused(Subject kind, String resource) {
    return whole(
            "why/%s-refused-%s".formatted(kind, resource),
            lane -> {
              lane.workload("refusal").set("RESOURCE", resource).set("MESSAGE", REFUSAL).apply();
              lane.await(
                  "the policy to take effect",
                  () ->
                      lane.api()
                          .dryRun(
                              "{apiVersion: v1, kind: PodTemplate, metadata: {name: probe}, template: {spec: {containers: [{name: main, image: probe}]}}}")
                          .message()
                          .contains(REFUSAL));
              kind.in(lane, "w").apply().explained(Stuck.REFUSED, REFUSAL);
            })
        .on(VOLCANO);
  }
}
