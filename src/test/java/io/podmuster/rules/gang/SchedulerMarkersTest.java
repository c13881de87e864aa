package io.podmuster.rules.gang;

import static io.podmuster.rules.gang.GangCase.of;
import static io.podmuster.testing.Workloads.deployment;
import static io.podmuster.testing.Workloads.job;
import static io.podmuster.testing.Workloads.jobSet;
import static io.podmuster.testing.Workloads.lws;
import static io.podmuster.testing.Workloads.object;
import static io.podmuster.testing.Workloads.pod;
import static io.podmuster.testing.Workloads.podGroup;
import static io.podmuster.testing.Workloads.replicatedJob;
import static io.podmuster.testing.Workloads.statefulSet;
import static io.podmuster.testing.Workloads.template;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Fixtures;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Gangs that are asked for in the schedulers' own terms. */
class SchedulerMarkersTest {
  private static final String NATIVE = "scheduling.k8s.io/v1beta1";
  private static final String VOLCANO = "scheduling.volcano.sh/v1beta1";
  private static final String COSCHEDULING = "scheduling.x-k8s.io/v1alpha1";
  private static final String FOUR = "parallelism: 4, completions: 4";
  private static final String JOINS = "schedulingGroup: {podGroupName: work}";
  private static final String ON_VOLCANO = "schedulerName: volcano";
  private static final String VOLCANO_NAME = "annotations: {scheduling.k8s.io/group-name: work}";
  private static final String COSCHEDULING_NAME = "labels: {scheduling.x-k8s.io/pod-group: work}";
  private static final String QUEUED = "labels: {kueue.x-k8s.io/queue-name: main}";
  private static final String MIN_MEMBER =
      "metadata.annotations[scheduling.volcano.sh/group-min-member]";
  private static final String SECOND = "spec.replicatedJobs[1].template.spec.template.spec.";
  private static final String AFTER_A = "dependsOn: [{name: a, status: Complete}]";
  private static final String PLAIN = template("", "");

  private static String gang(int minimum) {
    return "schedulingPolicy: {gang: {minCount: %d}}".formatted(minimum);
  }

  private static String minMember(String value) {
    return "annotations: {scheduling.volcano.sh/group-min-member: '%s'}".formatted(value);
  }

  private static String twoJobs(String metadata, String first, String second) {
    return jobSet(
        "",
        replicatedJob("a", 1, "", template(metadata, first)),
        replicatedJob("b", 3, "", template(metadata, second)));
  }

  private static String priorityClass(String name, String fields) {
    return "---\n{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %s}, %s}\n"
        .formatted(name, fields);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({
    "refusedByTheServer",
    "counts",
    "agreement",
    "markers",
    "volcano",
    "otherSchedulers",
    "kueue",
    "legitimate"
  })
  void judges(GangCase each) {
    each.verify();
  }

  @Test
  void aCoschedulingNameMustFitALabel() {
    String name = "labels: {scheduling.x-k8s.io/pod-group: %s}".formatted("a".repeat(64));

    assertThat(Fixtures.verdicts(Fixtures.findings(lws("", "", template(name, "")))))
        .containsExactly(
            "deny template.invalid-label at spec.leaderWorkerTemplate.workerTemplate.metadata.labels[scheduling.x-k8s.io/pod-group]");
  }

  static Stream<GangCase> refusedByTheServer() {
    return Stream.of(
        of(
                "a node name beside a gate",
                lws("", "", template("", "nodeName: n1, schedulingGates: [{name: a.io/b}]")),
                "deny gated-with-node at T.spec.nodeName")
            .saying("held by gate \"a.io/b\""),
        of(
            "both native policies",
            podGroup(NATIVE, "schedulingPolicy: {basic: {}, gang: {minCount: 2}}"),
            "deny invalid-group at spec.schedulingPolicy"),
        of("no native policy", podGroup(NATIVE, ""), "deny invalid-group at spec.schedulingPolicy"),
        of(
            "a minimum of 0 in a Workload",
            object(NATIVE, "Workload", "", "podGroupTemplates: [{name: a, " + gang(0) + "}]"),
            "deny invalid-group at spec.podGroupTemplates[0].schedulingPolicy.gang.minCount"),
        of(
            "two topology keys on a Job",
            job("", "scheduling: {schedulingConstraints: {topology: [{key: a}, {key: b}]}}", PLAIN),
            "deny invalid-group at spec.scheduling.schedulingConstraints.topology"),
        of(
            "five group claims",
            podGroup(NATIVE, gang(2) + ", resourceClaims: [{}, {}, {}, {}, {}]"),
            "deny invalid-group at spec.resourceClaims"),
        of(
            "an empty schedulingGroup",
            lws("", "", template("", "schedulingGroup: {}")),
            "deny invalid-group at T.spec.schedulingGroup"));
  }

  static Stream<GangCase> counts() {
    String named = template(VOLCANO_NAME, ON_VOLCANO);
    String stages =
        jobSet("", replicatedJob("a", 1, "", named), replicatedJob("b", 3, AFTER_A, named));
    String exclusive = "annotations: {leaderworkerset.sigs.k8s.io/exclusive-topology: rack}";
    return Stream.of(
        of(
                "a Job's minimum above its parallelism",
                job("", FOUR + ", scheduling: {" + gang(5) + "}", PLAIN),
                "deny too-few-pods at spec.scheduling.schedulingPolicy.gang.minCount")
            .saying("waits for 5 pods, but this workload runs only 4 at once"),
        of(
            "an automatic Volcano group above the replicas",
            deployment(minMember("5"), "replicas: 4", template("", ON_VOLCANO)),
            "deny too-few-pods at " + MIN_MEMBER),
        of(
            "KAI's minimum above the pods",
            job(
                "annotations: {kai.scheduler/batch-min-member: '9'}",
                FOUR,
                template("", "schedulerName: kai-scheduler")),
            "deny too-few-pods at metadata.annotations[kai.scheduler/batch-min-member]"),
        of(
                "a named group above the pods",
                podGroup(NATIVE, gang(8)) + job("", FOUR, template("", JOINS)),
                "warn too-few-pods at spec.parallelism")
            .saying("Unless other pods join"),
        of(
            "a defaulted Job gang above completions",
            job(
                "",
                "parallelism: 4, completions: 2, scheduling: {schedulingPolicy: {gang: {}}}",
                PLAIN),
            "deny too-few-pods at spec.completions"),
        of(
            "a Job gang with a last wave",
            job(
                "",
                "parallelism: 4, completions: 6, scheduling: {schedulingPolicy: {gang: {}}}",
                PLAIN),
            "warn short-last-wave at spec.completions"),
        of(
            "Volcano counts finished pods",
            job(minMember("4"), "parallelism: 4, completions: 6", template("", ON_VOLCANO))),
        of(
            "LeaderReady in a named group",
            podGroup(VOLCANO, "minMember: 4") + lws("", "startupPolicy: LeaderReady", named),
            "warn start-order-deadlock at spec.startupPolicy"),
        of(
                "exclusive topology under LWS's Volcano provider",
                lws(exclusive, "", template("", ON_VOLCANO)),
                "deny start-order-deadlock at metadata.annotations[leaderworkerset.sigs.k8s.io/exclusive-topology]")
            .under("lws: {provider: volcano}"),
        of(
                "that provider lowers the minimum under LeaderReady",
                lws("", "startupPolicy: LeaderReady", template("", ON_VOLCANO)))
            .under("lws: {provider: volcano}"),
        of(
                "a named group needs a later job",
                podGroup(VOLCANO, "minMember: 4") + stages,
                "warn start-order-deadlock at spec.replicatedJobs[1].dependsOn")
            .saying("only 1 can be scheduled at first: job b is created only after a"),
        of(
            "a group of unknown size spans stages",
            stages,
            "warn start-order-deadlock at spec.replicatedJobs[1].dependsOn"),
        of("the first stage meets the minimum", podGroup(VOLCANO, "minMember: 1") + stages),
        of(
                "OrderedReady in its own group",
                statefulSet(minMember("3"), "replicas: 3", template("", ON_VOLCANO)),
                "deny start-order-deadlock at spec.podManagementPolicy")
            .saying("Set podManagementPolicy to Parallel."),
        of(
                "a rollout in an automatic group",
                deployment(minMember("4"), "replicas: 4", template("", ON_VOLCANO)),
                "warn start-order-deadlock at spec.strategy")
            .saying("A rollout will stall."),
        of(
            "old pods count in a Deployment's named group",
            podGroup(VOLCANO, "minMember: 4") + deployment("", "replicas: 4", named)),
        of(
            "nothing is counted at 0 replicas",
            statefulSet(minMember("3"), "replicas: 0", template("", ON_VOLCANO))),
        of("one pod does not show its group", podGroup(NATIVE, gang(8)) + pod("", JOINS)));
  }

  static Stream<GangCase> agreement() {
    String classes =
        twoJobs("", JOINS + ", priorityClassName: low", JOINS + ", priorityClassName: high");
    String group =
        podGroup(NATIVE, gang(4) + ", priorityClassName: low") + priorityClass("low", "value: 1");
    return Stream.of(
        of(
                "a native group on two schedulers",
                twoJobs("", JOINS, JOINS + ", schedulerName: other"),
                "deny split-schedulers at " + SECOND + "schedulerName")
            .saying("a on scheduler \"default-scheduler\" and b on \"other\""),
        of(
            "no scheduler is the default one",
            twoJobs("", JOINS, JOINS + ", schedulerName: default-scheduler")),
        of(
            "a Volcano group on two schedulers",
            twoJobs(VOLCANO_NAME, ON_VOLCANO, "schedulerName: volcano-b"),
            "warn split-schedulers at " + SECOND + "schedulerName"),
        of(
                "priorities that differ",
                group + priorityClass("high", "value: 9") + classes,
                "deny split-priority at " + SECOND + "priorityClassName")
            .saying("\"low\" (1), but role b has priority class \"high\" (9)"),
        of(
                "a priority that follows the cluster's default",
                group + twoJobs("", JOINS + ", priorityClassName: low", JOINS),
                "warn split-priority at " + SECOND + "priorityClassName")
            .saying("no priority class (0)"),
        of(
            "the priority of a group that is being deleted",
            group.replace("name: work,", "name: work, deletionTimestamp: '2026-01-01T00:00:00Z',")
                + priorityClass("high", "value: 9")
                + classes,
            "warn split-priority at " + SECOND + "priorityClassName"),
        of("two classes of one value", group + priorityClass("high", "value: 1") + classes),
        of(
                "preemption policies that differ",
                priorityClass("low", "value: 1")
                    + priorityClass("high", "value: 1, preemptionPolicy: Never")
                    + classes,
                "deny split-priority at " + SECOND + "priorityClassName")
            .serving(NATIVE + ", jobset.x-k8s.io/v1alpha2"),
        of(
            "only class names are known",
            classes,
            "warn split-priority at " + SECOND + "priorityClassName"),
        of(
            "priorities before 1.37",
            group.replace("v1beta1", "v1alpha2") + priorityClass("high", "value: 9") + classes,
            "warn split-priority at " + SECOND + "priorityClassName"));
  }

  static Stream<GangCase> markers() {
    return Stream.of(
        of(
            "markers of two systems",
            pod(VOLCANO_NAME + ", " + COSCHEDULING_NAME, ON_VOLCANO),
            "warn competing-markers at metadata.labels[scheduling.x-k8s.io/pod-group]"),
        of(
                "Volcano's name on the default scheduler",
                job("", FOUR, template(VOLCANO_NAME, "")),
                "warn unread-marker at T.spec.schedulerName")
            .saying("one by one"),
        of(
            "a native name on Volcano",
            pod("", JOINS + ", " + ON_VOLCANO),
            "warn unread-marker at spec.schedulerName"),
        of(
            "a Volcano queue on an LWS of the default scheduler",
            lws("annotations: {scheduling.volcano.sh/queue-name: q}", "", PLAIN),
            "warn unread-marker at T.spec.schedulerName"),
        of(
                "a native name without the API",
                lws("", "", template("", JOINS)),
                "warn api-not-served at T.spec.schedulingGroup.podGroupName")
            .serving("v1"),
        of(
                "a Job gang without the API",
                job("", FOUR + ", scheduling: {" + gang(4) + "}", PLAIN),
                "warn api-not-served at spec.scheduling")
            .serving("v1"),
        of(
                "workloadRef after 1.35",
                pod("", "workloadRef: {name: a, podGroup: b}"),
                "warn api-not-served at spec.workloadRef")
            .serving(NATIVE),
        of(
            "a Job gang beside a named group",
            job("", FOUR + ", scheduling: {" + gang(9) + "}", template("", JOINS)),
            "warn competing-markers at spec.scheduling"),
        of(
            "replicas share one name",
            lws("", "replicas: 3", template(COSCHEDULING_NAME, "")),
            "warn shared-group at T.metadata.labels[scheduling.x-k8s.io/pod-group]"),
        of(
            "Jobs share a group of unknown size",
            jobSet("", replicatedJob("a", 2, "replicas: 3", template("", JOINS)))),
        of(
            "Jobs share a group that one of them fills",
            podGroup(NATIVE, gang(2))
                + jobSet("", replicatedJob("a", 2, "replicas: 3", template("", JOINS))),
            "warn shared-group at spec.replicatedJobs[0].template.spec.template.spec.schedulingGroup.podGroupName"),
        of(
            "replicas share a group that needs them all",
            podGroup(COSCHEDULING, "minMember: 12")
                + lws("", "replicas: 3", template(COSCHEDULING_NAME, ""))),
        of(
            "a member with a node",
            pod(COSCHEDULING_NAME, "nodeName: n1"),
            "warn pinned-member at spec.nodeName"),
        of(
            "a member that the scheduler bound",
            pod("resourceVersion: '7', " + COSCHEDULING_NAME, "nodeName: n1")));
  }

  static Stream<GangCase> volcano() {
    String lookalike =
        "warn volcano-key-ignored at metadata.annotations[scheduling.volcano.sh/group-name]";
    String tiers = "networkTopology: {highestTierAllowed: 1, highestTierName: rack}";
    return Stream.of(
        of(
            "only the look-alike name",
            pod("annotations: {scheduling.volcano.sh/group-name: a}", ON_VOLCANO),
            lookalike),
        of(
                "two names that differ",
                pod(
                    "annotations: {scheduling.volcano.sh/group-name: a, scheduling.k8s.io/group-name: b}",
                    ON_VOLCANO),
                lookalike)
            .saying("join \"b\", not \"a\""),
        of(
                "the minimum on the template",
                job("", FOUR, template(minMember("4"), ON_VOLCANO)),
                "warn misplaced-key at T." + MIN_MEMBER)
            .saying("Move it to metadata.annotations."),
        of(
            "a minimum that is no number",
            job(minMember("all"), FOUR, template("", ON_VOLCANO)),
            "warn volcano-key-ignored at " + MIN_MEMBER),
        of(
            "a minimum beside a name",
            job(minMember("9"), FOUR, template(VOLCANO_NAME, ON_VOLCANO)),
            "warn volcano-key-ignored at " + MIN_MEMBER),
        of(
            "a queue other than the group's",
            podGroup(VOLCANO, "minMember: 1, queue: a")
                + pod(
                    "annotations: {scheduling.k8s.io/group-name: work, scheduling.volcano.sh/queue-name: b}",
                    ON_VOLCANO),
            "warn volcano-key-ignored at metadata.annotations[scheduling.volcano.sh/queue-name]"),
        of(
            "a task that no pod has",
            podGroup(VOLCANO, "minMember: 4, minTaskMember: {ps: 1}")
                + job("", FOUR, template(VOLCANO_NAME, ON_VOLCANO)),
            "warn volcano-task-minimum at T.metadata.annotations[scheduling.k8s.io/group-name]"),
        of(
            "tasks that add up to more than the minimum",
            podGroup(VOLCANO, "minMember: 2, minTaskMember: {ps: 1, worker: 2}"),
            "warn volcano-task-minimum at spec.minTaskMember"),
        of("both tiers", podGroup(VOLCANO, tiers), "deny invalid-group at spec.networkTopology"));
  }

  static Stream<GangCase> otherSchedulers() {
    String kai = "schedulerName: kai-scheduler";
    String groups =
        "annotations: {yunikorn.apache.org/task-group-name: a, yunikorn.apache.org/task-groups: '%s'}";
    String atGroups =
        "warn yunikorn-task-groups at T.metadata.annotations[yunikorn.apache.org/task-groups]";
    String koordinator = "schedulerName: koord-scheduler";
    return Stream.of(
        of(
            "both of KAI's minimums",
            podGroup("scheduling.run.ai/v2alpha2", "minMember: 1, minSubGroup: 1"),
            "warn invalid-group at spec.minSubGroup"),
        of(
            "a KAI name on owned pods",
            job("", FOUR, template("annotations: {pod-group-name: a}", kai)),
            "warn kai-name-replaced at T.metadata.annotations[pod-group-name]"),
        of(
            "the pod-grouper is skipped",
            job(
                "annotations: {kai.scheduler/skip-podgrouper: 'true'}",
                FOUR,
                template("annotations: {pod-group-name: a}", kai))),
        of("a KAI name on a bare pod", pod("annotations: {pod-group-name: a}", kai)),
        of(
                "task groups that are no JSON",
                job("", FOUR, template(groups.formatted("[{"), "")),
                atGroups)
            .saying("not valid JSON"),
        of(
                "a task group with minResources",
                job(
                    "",
                    FOUR,
                    template(
                        groups.formatted(
                            "[{\"name\": \"a\", \"minMember\": 2, \"minResources\": {}}]"),
                        "")),
                atGroups)
            .saying("in the singular"),
        of(
            "placeholders stand in for ordered pods",
            statefulSet(
                "",
                "replicas: 3",
                template(
                    groups.formatted("[{\"name\": \"a\", \"minMember\": 9, \"minResource\": {}}]"),
                    ""))),
        of(
            "a Koordinator gang without a minimum",
            pod("annotations: {gang.scheduling.koordinator.sh/name: a}", koordinator),
            "warn koordinator-no-minimum at metadata.annotations[gang.scheduling.koordinator.sh/name]"),
        of(
            "a Koordinator gang with its PodGroup",
            podGroup("scheduling.sigs.k8s.io/v1alpha1", "minMember: 2")
                + pod("labels: {pod-group.scheduling.sigs.k8s.io: work}", koordinator)));
  }

  static Stream<GangCase> kueue() {
    String member =
        "labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: %s, scheduling.x-k8s.io/pod-group: work}, annotations: {kueue.x-k8s.io/pod-group-total-count: '2'}";
    String atCount =
        " above-kueue-count at metadata.annotations[kueue.x-k8s.io/pod-group-total-count]";
    String atQueue = "warn admitted-in-parts at metadata.labels[kueue.x-k8s.io/queue-name]";
    return Stream.of(
        of(
            "a PodGroup's minimum above Kueue's count may be out of date",
            podGroup(COSCHEDULING, "minMember: 4") + pod(member.formatted("work"), ""),
            "warn" + atCount),
        of(
            "a gang that may span Kueue groups",
            podGroup(COSCHEDULING, "minMember: 4") + pod(member.formatted("half"), ""),
            "warn" + atCount),
        of(
            "a Kueue pod group beside a gang",
            podGroup(COSCHEDULING, "minMember: 2") + pod(member.formatted("work"), "")),
        of(
            "partial admission below the minimum",
            job(
                QUEUED + ", annotations: {kueue.x-k8s.io/job-min-parallelism: '2'}",
                FOUR + ", scheduling: {" + gang(4) + "}",
                PLAIN),
            "warn admitted-in-parts at metadata.annotations[kueue.x-k8s.io/job-min-parallelism]"),
        of(
            "a queued Deployment",
            deployment(QUEUED, "replicas: 4", template(COSCHEDULING_NAME, "")),
            atQueue),
        of("a queued pod outside a Kueue group", pod(QUEUED, JOINS), atQueue));
  }

  static Stream<GangCase> legitimate() {
    return Stream.of(
        of("a queue beside a gang", job(QUEUED, FOUR, template(VOLCANO_NAME, ON_VOLCANO))),
        of(
            "coscheduling on the default scheduler",
            job("", FOUR, template(COSCHEDULING_NAME, "schedulerName: default-scheduler"))),
        of(
            "any marker on a custom scheduler",
            job("", FOUR, template(VOLCANO_NAME, "schedulerName: ours"))),
        of(
            "several Volcano keys",
            pod(
                "annotations: {scheduling.k8s.io/group-name: a, scheduling.volcano.sh/group-name: a, volcano.sh/task-spec: w, volcano.sh/queue-name: q, volcano.sh/job-name: j}",
                ON_VOLCANO)),
        of("a Volcano pod without a group", pod("", ON_VOLCANO)),
        of(
            "a group that does not exist yet",
            podGroup(VOLCANO, "minMember: 9")
                + pod("annotations: {scheduling.k8s.io/group-name: later}", ON_VOLCANO)),
        of(
            "a minimum below the pods",
            podGroup(VOLCANO, "minMember: 2") + job("", FOUR, template(VOLCANO_NAME, ON_VOLCANO))),
        of(
            "a minimum of 0",
            podGroup(VOLCANO, "minMember: 0")
                + lws("", "replicas: 2", template(VOLCANO_NAME, ON_VOLCANO))),
        of(
            "a basic group",
            podGroup(NATIVE, "schedulingPolicy: {basic: {}}")
                + statefulSet("", "replicas: 3", template("", JOINS))),
        of(
            "a marker on a basic Job",
            job("", FOUR + ", scheduling: {}", template(VOLCANO_NAME, ON_VOLCANO))),
        of(
            "a marker beside the Job controller's group",
            pod(
                VOLCANO_NAME
                    + ", ownerReferences: [{apiVersion: batch/v1, kind: Job, name: j, uid: u, controller: true}]",
                JOINS + ", " + ON_VOLCANO)));
  }
}
