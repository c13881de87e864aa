package io.podmuster.rules.gang;

import static io.podmuster.rules.gang.GangCase.of;
import static io.podmuster.testing.Workloads.mpiJob;
import static io.podmuster.testing.Workloads.object;
import static io.podmuster.testing.Workloads.pyTorchJob;
import static io.podmuster.testing.Workloads.rayCluster;
import static io.podmuster.testing.Workloads.template;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class GangFlagTest {
  private static final String HEAD = "spec.headGroupSpec.template.";
  private static final String WORKER = "spec.workerGroupSpecs[0].template.";
  private static final String LEVEL = "metadata.labels[podmuster.io/gang]";
  private static final String SCHEDULER = "spec.schedulerName";
  private static final String ASKS = "labels: {ray.io/gang-scheduling-enabled: 'true'}";
  private static final String VOLCANO = "scheduling.volcano.sh/v1beta1";
  private static final String PLAIN = template("", "");

  private static String gang(String level, String scheduler) {
    return template(
        "labels: {podmuster.io/gang: " + level + "}",
        scheduler.isEmpty() ? "" : "schedulerName: " + scheduler);
  }

  private static String mixed(String metadata) {
    return object(
        "ray.io/v1",
        "RayCluster",
        metadata,
        "headGroupSpec: {template: %s}, workerGroupSpecs: [{groupName: gpu, replicas: 2, template: %s}]"
            .formatted(gang("workload", ""), gang("workload", "volcano")));
  }

  private static String kuberay(String value) {
    return "gangFlags: {kuberay: " + value + "}";
  }

  static Stream<GangCase> kuberay() {
    String bare = rayCluster("", gang("workload", ""));
    return Stream.of(
        of("two schedulers, both overwritten", mixed("")).under(kuberay("volcano")),
        of("two schedulers under KAI", mixed("")).under(kuberay("kai-scheduler")),
        of("two schedulers under YuniKorn's gang", mixed(ASKS)).under(kuberay("yunikorn")),
        of("two schedulers under the native gang", mixed(ASKS)).under(kuberay("kubernetes")),
        of("coscheduling with a group of Podmuster's", mixed(""))
            .under(kuberay("scheduler-plugins")),
        of(
                "two schedulers and an unknown flag",
                mixed(""),
                "warn split-schedulers at " + WORKER + SCHEDULER)
            .saying("That may not hold if KubeRay runs with --batch-scheduler."),
        of(
                "two schedulers and no flag",
                mixed(""),
                "deny split-schedulers at " + WORKER + SCHEDULER)
            .under(kuberay("none")),
        of(
                "the native gang is not asked for",
                mixed(""),
                "deny split-schedulers at " + WORKER + SCHEDULER)
            .under(kuberay("kubernetes")),
        of("no native API is needed", bare).serving(VOLCANO).under(kuberay("volcano")),
        of(
                "a native API may be needed",
                bare,
                "warn api-not-served at " + HEAD + SCHEDULER,
                "warn api-not-served at " + WORKER + SCHEDULER)
            .serving(VOLCANO)
            .saying("declare the flag in the setting gangFlags.kuberay"),
        of(
                "YuniKorn with no gang of KubeRay's",
                bare,
                "warn unmapped-scheduler at " + HEAD + SCHEDULER,
                "warn unmapped-scheduler at " + WORKER + SCHEDULER)
            .under(kuberay("yunikorn"))
            .saying("KubeRay runs with \"yunikorn\", so it chooses the scheduler"),
        of(
                "a group for each role",
                rayCluster("", gang("role", "volcano")),
                "warn level-ignored at " + HEAD + LEVEL,
                "warn level-ignored at " + WORKER + LEVEL)
            .under(kuberay("volcano"))
            .saying("The level \"role\" is ignored"),
        of("roles where KubeRay makes no group", rayCluster("", gang("role", "")))
            .under(kuberay("scheduler-plugins")),
        of("waiting for KubeRay's group", rayCluster("", gang("existing", "")))
            .under(kuberay("volcano")),
        of(
            "no flag undoes an unknown level",
            rayCluster("", gang("all", "")),
            "deny unknown-level at " + HEAD + LEVEL,
            "deny unknown-level at " + WORKER + LEVEL));
  }

  static Stream<GangCase> kubeflow() {
    String late = mpiJob("launcherCreationPolicy: WaitForWorkersReady", PLAIN);
    String mixed = pyTorchJob("", gang("workload", ""), gang("workload", "volcano"));
    String worker = "spec.pytorchReplicaSpecs.Worker.template.";
    return Stream.of(
        of("MPI overwrites an unknown scheduler", mpiJob("", gang("workload", "odd")))
            .under("gangFlags: {mpiOperator: volcano}"),
        of("MPI with coscheduling in the default scheduler", mpiJob("", gang("workload", "")))
            .serving("scheduling.x-k8s.io/v1alpha1")
            .under("gangFlags: {mpiOperator: default-scheduler}"),
        of(
                "MPI makes a group without a policy",
                late,
                "warn start-order-deadlock at spec.launcherCreationPolicy")
            .under("gangFlags: {mpiOperator: volcano}"),
        of(
                "MPI makes none without the flag",
                mpiJob(
                    "launcherCreationPolicy: WaitForWorkersReady, runPolicy: {schedulingPolicy: {}}",
                    PLAIN))
            .under("gangFlags: {mpiOperator: none}"),
        of("the training operator fills in a scheduler", mixed)
            .under("gangFlags: {trainingOperator: volcano}"),
        of("or may do so", mixed, "warn split-schedulers at " + worker + SCHEDULER)
            .saying("the training operator runs with --gang-scheduler-name"),
        of(
                "but overwrites none",
                pyTorchJob("", PLAIN, template("", "schedulerName: odd")),
                "warn split-schedulers at " + worker + SCHEDULER)
            .under("gangFlags: {trainingOperator: volcano}"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"kuberay", "kubeflow"})
  void theGangRulesFollowTheFlag(GangCase given) {
    given.verify();
  }

  @ParameterizedTest(name = "{0} under \"{1}\"")
  @CsvSource({
    "kai.scheduler/queue, kai-scheduler, true",
    "kai.scheduler/queue, '', false",
    "yunikorn.apache.org/queue, yunikorn, true",
    "volcano.sh/queue-name, volcano, true",
    "volcano.sh/queue-name, yunikorn, false"
  })
  void aQueueCountsOnTheSchedulerThatTheOperatorChooses(String key, String flag, boolean counts) {
    String gpus =
        "{spec: {containers: [{name: main, image: i, resources: {limits: {nvidia.com/gpu: 1}}}]}}";
    List<String> verdicts =
        Fixtures.verdicts(
            Fixtures.findings(
                rayCluster("labels: {" + key + ": default}", gpus),
                "{queue: {required: true}, gangFlags: {kuberay: '" + flag + "'}}"));

    assertThat(verdicts)
        .isEqualTo(
            counts
                ? List.of()
                : List.of("deny queue.required at metadata.labels[kueue.x-k8s.io/queue-name]"));
  }

  @Test
  void aValueThatKubeRayLacksIsRefused() {
    assertThatThrownBy(() -> SettingsLoader.parse(kuberay("kai")))
        .hasMessageContaining("gangFlags: kuberay must be one of none, volcano");
  }
}
