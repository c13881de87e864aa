package io.podmuster.rules.gang;

import static io.podmuster.rules.gang.GangCase.of;
import static io.podmuster.testing.Workloads.deployment;
import static io.podmuster.testing.Workloads.job;
import static io.podmuster.testing.Workloads.jobSet;
import static io.podmuster.testing.Workloads.lws;
import static io.podmuster.testing.Workloads.mpiJob;
import static io.podmuster.testing.Workloads.object;
import static io.podmuster.testing.Workloads.pod;
import static io.podmuster.testing.Workloads.pyTorchJob;
import static io.podmuster.testing.Workloads.rayCluster;
import static io.podmuster.testing.Workloads.replicatedJob;
import static io.podmuster.testing.Workloads.runtime;
import static io.podmuster.testing.Workloads.statefulSet;
import static io.podmuster.testing.Workloads.template;
import static io.podmuster.testing.Workloads.trainJob;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Podmuster's own keys, the operators' gang settings, and keys in the wrong place. */
class GangLabelTest {
  private static final String FOUR = "parallelism: 4, completions: 4";
  private static final String LABEL = "metadata.labels[podmuster.io/gang]";
  private static final String MIN_COUNT = "metadata.annotations[podmuster.io/min-count]";
  private static final String EXCLUSIVE =
      "annotations: {leaderworkerset.sigs.k8s.io/exclusive-topology: rack}";
  private static final String QUEUED = "labels: {kueue.x-k8s.io/queue-name: main}";
  private static final String AFTER_A = "dependsOn: [{name: a, status: Complete}]";
  private static final String PLAIN = template("", "");
  private static final String ON_VOLCANO = template("", "schedulerName: volcano");

  private static String gang(String level) {
    return template("labels: {podmuster.io/gang: %s}".formatted(level), "");
  }

  private static String gang(String level, String minimum) {
    return template(
        "labels: {podmuster.io/gang: %s}, annotations: {podmuster.io/min-count: '%s'}"
            .formatted(level, minimum),
        "");
  }

  private static String on(String scheduler, String template) {
    return template.replace("spec: {", "spec: {schedulerName: " + scheduler + ", ");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"label", "minimum", "cluster", "operators", "places"})
  void judges(GangCase each) {
    each.verify();
  }

  static Stream<GangCase> label() {
    String both = "labels: {podmuster.io/gang: %s, scheduling.x-k8s.io/pod-group: mine}";
    String atLink = " two-mechanisms at T.metadata.labels[scheduling.x-k8s.io/pod-group]";
    return Stream.of(
        of("an unknown level", lws("", "", gang("replicas")), "deny unknown-level at T." + LABEL)
            .saying("Did you mean \"replica\"?"),
        of(
            "two levels",
            lws("", "", gang("replica"), gang("workload")),
            "deny templates-disagree at T." + LABEL),
        of(
            "a leader outside its replica's gang",
            lws("", "", PLAIN, gang("replica")),
            "deny templates-disagree at spec.leaderWorkerTemplate.leaderTemplate." + LABEL),
        of(
            "a role without a gang",
            lws("", "", gang("role"), PLAIN),
            "warn templates-disagree at T." + LABEL),
        of(
                "a launcher outside the gang",
                mpiJob("", gang("workload"))
                    .replace(
                        "Launcher: {template: " + gang("workload"),
                        "Launcher: {template: " + PLAIN),
                "warn templates-disagree at spec.mpiReplicaSpecs.Launcher.template." + LABEL)
            .saying("use the level \"role\" to leave this one pod out"),
        of(
            "a head outside the gang",
            rayCluster("", gang("workload"))
                .replace(
                    "headGroupSpec: {template: " + gang("workload"),
                    "headGroupSpec: {template: " + PLAIN),
            "warn templates-disagree at spec.headGroupSpec.template." + LABEL),
        of(
            "a dashboard outside the gang",
            jobSet(
                "", replicatedJob("a", 1, "", PLAIN), replicatedJob("b", 3, "", gang("workload"))),
            "warn templates-disagree at spec.replicatedJobs[0].template.spec.template." + LABEL),
        of("a role of one pod needs no gang", lws("", "", PLAIN, gang("role"))),
        of(
            "an initializer outside the gang",
            jobSet(
                "",
                replicatedJob("a", 1, "", PLAIN),
                replicatedJob("b", 3, AFTER_A, gang("workload")))),
        of(
                "spec.scheduling beside the label",
                lws("", "scheduling: {}", gang("replica")),
                "deny two-mechanisms at spec.scheduling")
            .saying("a pod can be in only one"),
        of("waiting for LWS's own groups", lws("", "scheduling: {}", gang("existing"))),
        of(
            "a name for the same scheduler",
            job(
                "",
                FOUR,
                template(both.formatted("workload"), "schedulerName: scheduler-plugins-scheduler")),
            "deny" + atLink),
        of(
            "a name for another scheduler",
            job("", FOUR, template(both.formatted("workload"), "schedulerName: volcano")),
            "warn" + atLink),
        of(
            "waiting for a named group",
            job("", FOUR, template(both.formatted("existing"), "schedulerName: ours"))),
        of(
            "a Job's own gang beside the label",
            job("", FOUR + ", scheduling: {schedulingPolicy: {gang: {}}}", gang("workload")),
            "deny two-mechanisms at spec.scheduling"),
        of(
            "Ray's gang beside the label",
            rayCluster("labels: {ray.io/gang-scheduling-enabled: 'true'}", gang("workload")),
            "warn two-mechanisms at metadata.labels[ray.io/gang-scheduling-enabled]"),
        of(
            "a pod that Podmuster has stamped",
            pod(
                "labels: {podmuster.io/gang: workload, podmuster.io/gang-name: g, podmuster.io/rank: '0', scheduling.x-k8s.io/pod-group: g-1}, annotations: {podmuster.io/min-count: '2', podmuster.io/pod-group-name: g-1}",
                "schedulerName: scheduler-plugins-scheduler")),
        of(
            "waiting for no group",
            job("", FOUR, gang("existing")),
            "deny no-group-named at T." + LABEL),
        of(
            "waiting for a group that the operator may name",
            lws("", "", gang("existing")),
            "warn no-group-named at T." + LABEL),
        of(
            "a bare pod of no gang",
            pod(
                "labels: {podmuster.io/gang: workload}, annotations: {podmuster.io/min-count: '2'}",
                ""),
            "deny no-identity at metadata.labels[podmuster.io/gang-name]"),
        of(
            "roles under two providers",
            lws("", "", gang("replica"), on("volcano", gang("replica"))),
            "deny split-schedulers at T.spec.schedulerName"),
        of(
            "roles with groups and schedulers of their own",
            lws("", "", gang("role"), on("volcano", gang("role")))));
  }

  static Stream<GangCase> minimum() {
    String bare = "labels: {podmuster.io/gang: workload, %s: g}, annotations: {%s}";
    String leaders =
        template(
            "labels: {podmuster.io/gang: replica, leaderworkerset.sigs.k8s.io/name: a}, annotations: {podmuster.io/min-count: '4'}",
            "");
    return Stream.of(
        of(
            "a minimum that is no number",
            job("", FOUR, gang("workload", "all")),
            "deny bad-min-count at T." + MIN_COUNT),
        of(
            "a minimum of 0",
            job("", FOUR, gang("workload", "0")),
            "deny bad-min-count at T." + MIN_COUNT),
        of(
                "a minimum above the size",
                lws("", "replicas: 3", gang("replica", "5")),
                "deny bad-min-count at T." + MIN_COUNT)
            .saying("wait for 5 pods, but it has only 4 pods"),
        of(
                "a minimum above the first wave",
                lws("", "startupPolicy: LeaderReady", gang("replica", "4")),
                "deny bad-min-count at T." + MIN_COUNT)
            .saying("under LeaderReady"),
        of(
            "a minimum under exclusive topology",
            lws(EXCLUSIVE, "", gang("replica", "2")),
            "deny bad-min-count at T." + MIN_COUNT),
        of(
            "minimums that differ",
            lws("", "", gang("replica", "2"), gang("replica", "3")),
            "deny bad-min-count at T." + MIN_COUNT),
        of("a minimum at 0 replicas", lws("", "replicas: 0", gang("replica", "5"))),
        of(
            "a minimum without a gang",
            job("", FOUR, template("annotations: {podmuster.io/min-count: '2'}", "")),
            "warn bad-min-count at T." + MIN_COUNT),
        of("the leaders of an LWS are not its gang", statefulSet("", "replicas: 1", leaders)),
        of(
            "a bare pod without a size",
            pod(bare.formatted("podmuster.io/gang-name", ""), ""),
            "deny bad-min-count at " + MIN_COUNT),
        of(
            "Kueue's group gives name and size",
            pod(
                bare.formatted(
                    "kueue.x-k8s.io/pod-group-name", "kueue.x-k8s.io/pod-group-total-count: '2'"),
                "")),
        of(
            "a minimum above Kueue's count",
            pod(
                bare.formatted(
                    "kueue.x-k8s.io/pod-group-name",
                    "kueue.x-k8s.io/pod-group-total-count: '2', podmuster.io/min-count: '3'"),
                ""),
            "deny above-kueue-count at " + MIN_COUNT),
        of(
                "LeaderReady cuts the gang short",
                lws("", "startupPolicy: LeaderReady", gang("replica")),
                "warn cut-short at spec.startupPolicy")
            .saying("has 4 pods, but its minimum will be 1"),
        of("a gang for each role is whole", lws("", "startupPolicy: LeaderReady", gang("role"))),
        of(
            "a stated minimum accepts the cut",
            lws("", "startupPolicy: LeaderReady", gang("replica", "1"))),
        of(
                "a rolling update cuts the gang short",
                deployment("", "replicas: 4", gang("workload")),
                "warn cut-short at spec.strategy")
            .saying("one by one, since only the old pods that it removes are sure to make room"),
        of(
            "OrderedReady cuts the gang short",
            statefulSet("", "replicas: 4", gang("workload")),
            "warn cut-short at spec.podManagementPolicy"),
        of(
            "completions bound a derived minimum",
            job("", "parallelism: 4, completions: 2", gang("workload"))),
        of(
            "a last wave",
            job("", "parallelism: 4, completions: 6", gang("workload")),
            "warn short-last-wave at spec.completions"),
        of(
            "Kueue admits replicas one by one",
            lws(QUEUED, "replicas: 2", gang("workload")),
            "warn admitted-in-parts at metadata.labels[kueue.x-k8s.io/queue-name]"),
        of("Kueue admits a replica's gang whole", lws(QUEUED, "replicas: 2", gang("replica"))));
  }

  static Stream<GangCase> cluster() {
    String two = lws("", "replicas: 2", gang("workload"));
    String one = lws("", "replicas: 1", gang("workload"));
    return Stream.of(
        of(
                "an unmapped scheduler",
                job("", FOUR, on("vulcano", gang("workload"))),
                "warn unmapped-scheduler at T.spec.schedulerName")
            .saying("not in the setting gang.schedulers"),
        of("a scheduler that the settings map", job("", FOUR, on("ours", gang("workload"))))
            .under("gang: {schedulers: {ours: volcano}}"),
        of(
                "an API that is not served",
                job("", FOUR, gang("workload")),
                "warn api-not-served at T.spec.schedulerName")
            .serving("v1")
            .saying("The setting gang.schedulers maps \"default-scheduler\" to kubernetes"),
        of("a resize where the minimum is immutable", one, "warn minimum-fixed at spec.replicas")
            .replacing(two)
            .serving("scheduling.k8s.io/v1alpha2")
            .saying("from 8 to 4"),
        of("a resize where the minimum follows", one)
            .replacing(two)
            .serving("scheduling.k8s.io/v1beta1"));
  }

  static Stream<GangCase> operators() {
    String staged =
        runtime(
            "podGroupPolicy: {volcano: {}}",
            replicatedJob("a", 1, "", ON_VOLCANO),
            replicatedJob("b", 2, AFTER_A, ON_VOLCANO));
    String policy = "runPolicy: {schedulingPolicy: {minAvailable: %d}}";
    String atMinimum = " at spec.runPolicy.schedulingPolicy.minAvailable";
    return Stream.of(
        of(
                "Trainer counts a later job",
                staged + trainJob("", ""),
                "deny start-order-deadlock at spec.runtimeRef")
            .saying("Trainer's PodGroup waits for 3 pods, but only 1"),
        of(
            "that runtime alone",
            staged,
            "warn start-order-deadlock at spec.template.spec.replicatedJobs[1].dependsOn"),
        of(
            "Trainer's policy without its scheduler",
            runtime("podGroupPolicy: {volcano: {}}", replicatedJob("a", 2, "", PLAIN))
                + trainJob("", ""),
            "warn unread-marker at spec.runtimeRef"),
        of(
            "Trainer's policy beside the label",
            runtime(
                    "podGroupPolicy: {volcano: {}}",
                    replicatedJob("a", 2, "", on("volcano", gang("workload"))))
                + trainJob("", ""),
            "deny two-mechanisms at spec.runtimeRef"),
        of(
            "a TrainJob may bring the pods for a runtime's minimum",
            runtime("", replicatedJob("a", 1, "", gang("workload", "8")))),
        of(
            "minAvailable above the pods",
            pyTorchJob(policy.formatted(5), PLAIN, PLAIN),
            "deny too-few-pods" + atMinimum),
        of(
                "minAvailable below the world",
                pyTorchJob(policy.formatted(2), PLAIN, PLAIN),
                "warn minimum-below-need" + atMinimum)
            .saying("the job needs 4"),
        of(
            "an elastic job starts small",
            pyTorchJob(policy.formatted(2) + ", elasticPolicy: {minReplicas: 2}", PLAIN, PLAIN)),
        of(
            "roles on different schedulers",
            pyTorchJob(policy.formatted(4), ON_VOLCANO, on("other", PLAIN)),
            "warn split-schedulers at spec.pytorchReplicaSpecs.Worker.template.spec.schedulerName"),
        of(
            "a late launcher in the gang",
            mpiJob(
                "launcherCreationPolicy: WaitForWorkersReady, runPolicy: {schedulingPolicy: {}}",
                PLAIN),
            "warn start-order-deadlock at spec.launcherCreationPolicy"),
        of(
            "a gang of the workers alone",
            mpiJob("launcherCreationPolicy: WaitForWorkersReady, " + policy.formatted(4), PLAIN)),
        of(
            "Ray's label set to false",
            rayCluster("labels: {ray.io/gang-scheduling-enabled: 'false'}", PLAIN),
            "warn ray-label-value at metadata.labels[ray.io/gang-scheduling-enabled]"));
  }

  static Stream<GangCase> places() {
    String label = "labels: {podmuster.io/gang: workload}";
    String atQueue = "metadata.labels[kueue.x-k8s.io/queue-name]";
    return Stream.of(
        of("the level on the workload", job(label, FOUR, PLAIN), "warn misplaced-key at " + LABEL)
            .saying("Move it to spec.template.metadata.labels."),
        of("the level on both", job(label, FOUR, gang("workload"))),
        of(
            "the level as an annotation",
            lws("", "", template("annotations: {podmuster.io/gang: replica}", "")),
            "warn misplaced-key at T.metadata.annotations[podmuster.io/gang]"),
        of("the level on a TrainJob", trainJob(label, ""), "warn misplaced-key at " + LABEL)
            .saying("spec.runtimePatches"),
        of(
                "a misspelt key",
                job("", FOUR, template("annotations: {podmuster.io/mincount: '2'}", "")),
                "warn misplaced-key at T.metadata.annotations[podmuster.io/mincount]")
            .saying("Did you mean \"podmuster.io/min-count\"?"),
        of(
            "the queue on a Job's template",
            job("", FOUR, template(QUEUED, "")),
            "warn misplaced-key at T." + atQueue),
        of("the queue on a Deployment's template", deployment("", "", template(QUEUED, ""))),
        of(
            "the queue as an annotation",
            job("annotations: {kueue.x-k8s.io/queue-name: main}", FOUR, PLAIN),
            "warn misplaced-key at metadata.annotations[kueue.x-k8s.io/queue-name]"),
        of(
                "the queue on a CronJob",
                object(
                    "batch/v1",
                    "CronJob",
                    QUEUED,
                    "jobTemplate: {spec: {template: " + PLAIN + "}}"),
                "warn misplaced-key at " + atQueue)
            .saying("spec.jobTemplate.metadata.labels"),
        of(
            "Volcano's name as a label",
            pod("labels: {scheduling.k8s.io/group-name: a}", ""),
            "warn misplaced-key at metadata.labels[scheduling.k8s.io/group-name]"),
        of(
            "coscheduling's name on the workload",
            job("labels: {scheduling.x-k8s.io/pod-group: a}", FOUR, PLAIN),
            "warn misplaced-key at metadata.labels[scheduling.x-k8s.io/pod-group]"),
        of(
            "exclusive topology on the template",
            lws("", "", template(EXCLUSIVE, "")),
            "warn misplaced-key at T.metadata.annotations[leaderworkerset.sigs.k8s.io/exclusive-topology]"),
        of(
            "Ray's label as an annotation",
            rayCluster("annotations: {ray.io/gang-scheduling-enabled: 'true'}", PLAIN),
            "warn misplaced-key at metadata.annotations[ray.io/gang-scheduling-enabled]"),
        of(
            "an exemption on the template",
            job("", FOUR, template("annotations: {exempt.podmuster.io/gang.cut-short: known}", "")),
            "warn misplaced-key at T.metadata.annotations[exempt.podmuster.io/gang.cut-short]"));
  }
}
