package io.podmuster.rules.queue;

import static io.podmuster.rules.queue.Manifests.QUEUED;
import static io.podmuster.rules.queue.Manifests.containers;
import static io.podmuster.rules.queue.Manifests.gpuPod;
import static io.podmuster.rules.queue.Manifests.gpus;
import static io.podmuster.rules.queue.Manifests.job;
import static io.podmuster.rules.queue.Manifests.jobSet;
import static io.podmuster.rules.queue.Manifests.kueue;
import static io.podmuster.rules.queue.Manifests.lws;
import static io.podmuster.rules.queue.Manifests.member;
import static io.podmuster.rules.queue.Manifests.messages;
import static io.podmuster.rules.queue.Manifests.object;
import static io.podmuster.rules.queue.Manifests.queue;
import static io.podmuster.rules.queue.Manifests.quota;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CeilingTest {
  private static final String ANY_COHORT = kueue("Cohort", "unrelated", "");

  private static String sibling(String name, String cohort, String quota) {
    return kueue("ClusterQueue", name, "cohortName: " + cohort + ", " + gpus("a100 " + quota));
  }

  static Stream<Arguments> trees() {
    String inCohort = queue("cohortName: c, " + gpus("a100 8"));
    return Stream.of(
        arguments("a queue alone has its own quota", queue(gpus("a100 16")), 16),
        arguments(
            "no borrowing limit means no limit",
            ANY_COHORT + inCohort + sibling("b", "c", "16"),
            24),
        arguments(
            "a lending limit keeps the rest back",
            ANY_COHORT
                + queue("cohortName: c, " + gpus("a100 8, borrowingLimit: 4"))
                + sibling("b", "c", "16, lendingLimit: 2"),
            10),
        arguments(
            "a queue's own lending limit costs it nothing",
            ANY_COHORT
                + queue("cohortName: c, " + gpus("a100 16, lendingLimit: 2"))
                + sibling("b", "c", "8"),
            24),
        arguments(
            "a borrowing limit of 0 forbids borrowing",
            ANY_COHORT
                + queue("cohortName: c, " + gpus("a100 8, borrowingLimit: 0"))
                + sibling("b", "c", "16"),
            8),
        arguments(
            "another cohort lends nothing", ANY_COHORT + inCohort + sibling("b", "d", "16"), 8),
        arguments(
            "a cohort can have quota of its own",
            inCohort + kueue("Cohort", "c", gpus("a100 5")),
            13),
        arguments(
            "a cousin lends through the root",
            inCohort
                + kueue("Cohort", "c", "parentName: root")
                + kueue("Cohort", "d", "parentName: root, " + gpus("a100 0, lendingLimit: 3"))
                + sibling("b", "d", "16"),
            11),
        arguments(
            "a cohort's borrowing limit binds its queues",
            inCohort
                + kueue("Cohort", "c", "parentName: root, " + gpus("a100 0, borrowingLimit: 1"))
                + sibling("b", "root", "16")
                + sibling("e", "c", "2"),
            11),
        arguments(
            "v1beta1 calls it cohort",
            (ANY_COHORT + inCohort + sibling("b", "c", "4"))
                .replace("v1beta2", "v1beta1")
                .replace("cohortName", "cohort"),
            12),
        arguments(
            "a borrowing limit bounds a tree that cannot be read",
            queue("cohortName: c, " + gpus("a100 8, borrowingLimit: 4")),
            12));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("trees")
  void admitsUpToTheCeilingAndNoMore(String story, String tree, int ceiling) {
    assertThat(messages(tree + job(ceiling, gpuPod(1)), "")).isEmpty();
    assertThat(messages(tree + job(ceiling + 1, gpuPod(1)), ""))
        .containsExactly(
            "The Job needs %d nvidia.com/gpu; queue team-a can never offer more than %d (flavor a100). Kueue will never admit it."
                .formatted(ceiling + 1, ceiling));
  }

  static Stream<Arguments> shapes() {
    String one = queue(gpus("a100 16"));
    String two = queue(gpus("a100 8", "h100 8"));
    String joined =
        "metadata: {annotations: {kueue.x-k8s.io/podset-group-name: pair}}, " + gpuPod(8);
    String replicated = "replicas: 3, template: {" + gpuPod(8) + "}";
    return Stream.of(
        arguments(
            "a cohort that cannot be read may lend anything",
            queue("cohortName: c, " + gpus("a100 8")) + job(100, gpuPod(8)),
            ""),
        arguments(
            "two flavors do not add up for one pod set",
            two + job(2, gpuPod(8)),
            "The Job needs 16 nvidia.com/gpu; queue team-a can never offer more than 8 in one flavor (a100: 8, h100: 8)."),
        arguments("two pod sets may take a flavor each", two + jobSet(gpuPod(8), gpuPod(8)), ""),
        arguments(
            "joined pod sets share one",
            two + jobSet(joined, joined),
            "The JobSet needs 16 nvidia.com/gpu for job0 with job1;"),
        arguments(
            "pod sets add up",
            one + jobSet(gpuPod(8), gpuPod(8), gpuPod(8)),
            "The JobSet needs 24 nvidia.com/gpu; queue team-a can never offer more than 16 (flavor a100)."),
        arguments(
            "pod sets may fit in sum and not in fact",
            two + jobSet(gpuPod(5), gpuPod(5), gpuPod(5)),
            "The JobSet fits no choice of flavors in queue team-a"),
        arguments(
            "a choice that only backtracking finds",
            queue(gpus("a100 8", "h100 4")) + jobSet(gpuPod(4), gpuPod(8)),
            ""),
        arguments(
            "an LWS is admitted replica by replica",
            one + lws(QUEUED, 50, "size: 2, workerTemplate: {" + gpuPod(8) + "}"),
            ""),
        arguments(
            "without a leader template a replica is one pod set",
            two + lws(QUEUED, 1, "size: 2, workerTemplate: {" + gpuPod(8) + "}"),
            "Each replica needs 16 nvidia.com/gpu;"),
        arguments(
            "with one it is two",
            two
                + lws(
                    QUEUED,
                    1,
                    "size: 2, leaderTemplate: {%s}, workerTemplate: {%s}"
                        .formatted(gpuPod(8), gpuPod(8))),
            ""),
        arguments(
            "an LWS scaled to 0 needs nothing",
            one + lws(QUEUED, 0, "size: 9, workerTemplate: {" + gpuPod(8) + "}"),
            ""),
        arguments(
            "a Deployment is admitted pod by pod",
            one + object("apps/v1", "Deployment", "name: d, " + QUEUED, replicated),
            ""),
        arguments(
            "a StatefulSet is admitted whole",
            one + object("apps/v1", "StatefulSet", "name: s, " + QUEUED, replicated),
            "The StatefulSet needs 24 nvidia.com/gpu;"),
        arguments(
            "a CronJob's label is on its Jobs",
            one
                + object(
                    "batch/v1",
                    "CronJob",
                    "name: c",
                    "jobTemplate: {metadata: {%s}, spec: {parallelism: 3, template: {%s}}}"
                        .formatted(QUEUED, gpuPod(8))),
            "The CronJob needs 24 nvidia.com/gpu;"),
        arguments(
            "partial admission may shrink a Job",
            one
                + job(
                    QUEUED + ", annotations: {kueue.x-k8s.io/job-min-parallelism: '2'}",
                    9,
                    gpuPod(8)),
            ""),
        arguments(
            "but only so far",
            one
                + job(
                    QUEUED + ", annotations: {kueue.x-k8s.io/job-min-parallelism: '3'}",
                    9,
                    gpuPod(8)),
            "Even at its least parallelism the Job needs 24 nvidia.com/gpu;"),
        arguments("one pod does not show its group", one + member("a", "team-a", "'3'", ""), ""),
        arguments(
            "the members seen so far add up",
            one
                + member("a", "team-a", "'3'", "")
                + member("b", "team-a", "'3'", "")
                + member("c", "team-a", "'3'", ""),
            "Pod group g needs 24 nvidia.com/gpu;"),
        arguments(
            "a quota of pods counts pods",
            queue(quota("pods", "2")) + job(3, "spec: {" + containers("") + "}"),
            "The Job needs 3 pods;"),
        arguments(
            "memory is written as people write it",
            queue(quota("memory", "1Ti")) + job(3, "spec: {" + containers("memory: 512Gi") + "}"),
            "The Job needs 1536Gi memory; queue team-a can never offer more than 1Ti"),
        arguments(
            "StrictFIFO makes it everyone's problem",
            queue("queueingStrategy: StrictFIFO, " + gpus("a100 1")) + job(2, gpuPod(1)),
            "under StrictFIFO it blocks the workloads behind it."));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("shapes")
  void judgesWhatKueueAdmitsAsOne(String story, String yaml, String expected) {
    assertMessage(messages(yaml, ""), expected);
  }

  static Stream<Arguments> charges() {
    String cpus = queue(quota("cpu", "4"));
    String defaults =
        object(
            "v1", "LimitRange", "name: l", "limits: [{type: Container, defaultRequest: {cpu: 3}}]");
    String credits = queue(quota("example.com/credits", "10"));
    String claims =
        object(
                "resource.k8s.io/v1",
                "ResourceClaimTemplate",
                "name: t",
                "spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu.example.com, count: 3}}]}}")
            + job(
                2,
                "spec: {resourceClaims: [{name: c, resourceClaimTemplateName: t}], "
                    + containers("")
                    + "}");
    String mapping = "deviceClassMappings: [{name: cpu, deviceClassNames: [gpu.example.com]%s}]";
    String toCredits =
        "transformations: [{input: nvidia.com/gpu, strategy: %s, outputs: {example.com/credits: %s}}]";
    return Stream.of(
        arguments(
            "a LimitRange fills a missing request",
            cpus + defaults + job(2, "spec: {" + containers("") + "}"),
            "",
            "needs 6 cpu;"),
        arguments(
            "the smaller of limit and default counts",
            cpus + defaults + job(2, "spec: {" + containers("cpu: 2") + "}"),
            "",
            ""),
        arguments(
            "a RuntimeClass adds its overhead",
            cpus
                + "---\n{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: vm}, overhead: {podFixed: {cpu: 250m}}}\n"
                + job(2, "spec: {runtimeClassName: vm, " + containers("cpu: 2") + "}"),
            "",
            "needs 4500m cpu;"),
        arguments(
            "an excluded resource needs no quota",
            cpus + job(1, gpuPod(1)),
            "excludeResourcePrefixes: [nvidia.com/]",
            ""),
        arguments(
            "nor does any under IgnoreUndeclared",
            cpus + job(1, gpuPod(1)),
            "quotaCheckStrategy: IgnoreUndeclared",
            ""),
        arguments(
            "a quota that hints at a transformation leaves coverage unknown",
            queue(quota("a.io/total-memory", "9"))
                + job(1, "spec: {" + containers("a.io/memory: 1") + "}"),
            "",
            ""),
        arguments(
            "a quota for another accelerator is no such hint",
            queue(quota("nvidia.com/mig-1g.5gb", "9")) + job(1, gpuPod(1)),
            "",
            "no quota for nvidia.com/gpu"),
        arguments("nor does a request for none", cpus + job(1, gpuPod(0)), "", ""),
        arguments(
            "Replace charges the outputs alone",
            credits + job(2, gpuPod(2)),
            toCredits.formatted("Replace", "3"),
            "needs 12 example.com/credits;"),
        arguments(
            "Retain charges the input too",
            credits + job(2, gpuPod(2)),
            toCredits.formatted("Retain", "0.5"),
            "no quota for nvidia.com/gpu"),
        arguments(
            "multiplyBy scales the outputs",
            credits + job(1, "spec: {" + containers("a.io/cards: 2, a.io/share: 6") + "}"),
            "transformations: [{input: a.io/cards, strategy: Replace}, {input: a.io/share, strategy: Replace, multiplyBy: a.io/cards, outputs: {example.com/credits: 1}}]",
            "needs 12 example.com/credits;"),
        arguments(
            "mapped devices are charged", cpus + claims, mapping.formatted(""), "needs 6 cpu;"),
        arguments(
            "devices charged by counters are unknown",
            cpus + claims,
            mapping.formatted(", sources: [{counter: {name: memory, driver: d}}]"),
            ""),
        arguments("so are all devices without Kueue's settings", cpus + claims, "", ""),
        arguments(
            "with them an unmapped class is a fault",
            cpus + claims,
            "quotaCheckStrategy: BlockUndeclared",
            "asks for the unmapped DeviceClass gpu.example.com"),
        arguments(
            "a resource that a DeviceClass backs is unknown",
            cpus
                + object(
                    "resource.k8s.io/v1",
                    "DeviceClass",
                    "name: d",
                    "extendedResourceName: nvidia.com/gpu")
                + job(1, gpuPod(1)),
            "",
            ""));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("charges")
  void chargesAsKueueDoes(String story, String yaml, String resources, String expected) {
    assertMessage(messages(yaml, "queue: {resources: {" + resources + "}}"), expected);
  }

  private static void assertMessage(List<String> messages, String expected) {
    if (expected.isEmpty()) {
      assertThat(messages).isEmpty();
    } else {
      assertThat(messages).singleElement().asString().contains(expected);
    }
  }
}
