package io.podmuster.admission;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.BuiltIns;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Pods;
import io.podmuster.model.Context;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Admit;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Reviews;
import io.podmuster.testing.Workloads;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DefaultGangTest {
  private static final String ENABLED =
      "{apiVersion: v1, kind: Namespace, metadata: {name: team-a, labels: {podmuster.io/default-gang: enabled}}}\n---\n";
  private static final String VOLCANO = "gang: {defaultScheduler: volcano}";
  private static final String PLAIN = Workloads.template("", "");

  private static Field mutated(String cluster, String settings, JsonNode review) {
    Review read = Reviews.read(review.toString());
    Context context = Fixtures.context(cluster, settings);
    assertThat(new Mutating(REGISTRY, context::settings, context.cluster()).review(read).allowed())
        .isTrue();
    return Field.of(read.object());
  }

  private static Field created(String workload) {
    return mutated(ENABLED, VOLCANO, Reviews.toCreate(Fixtures.object(workload).node()));
  }

  private static List<String> levels(Field object) {
    return object.get("spec").node().findValuesAsText(Keys.GANG);
  }

  static Stream<Arguments> workloads() {
    String none = Workloads.template("labels: {podmuster.io/gang: none}", "");
    return Stream.of(
        Arguments.argumentSet("an LWS", Workloads.lws("", "", PLAIN, PLAIN), "replica replica"),
        Arguments.argumentSet(
            "a JobSet",
            Workloads.jobSet(
                "",
                Workloads.replicatedJob("a", 1, "", PLAIN),
                Workloads.replicatedJob("b", 2, "", PLAIN)),
            "workload workload"),
        Arguments.argumentSet("a RayCluster", Workloads.rayCluster("", PLAIN), "workload workload"),
        Arguments.argumentSet("an MPIJob", Workloads.mpiJob("", PLAIN), "workload workload"),
        Arguments.argumentSet(
            "a PyTorchJob", Workloads.pyTorchJob("", PLAIN, PLAIN), "workload workload"),
        Arguments.argumentSet(
            "not a JobSet of one pod",
            Workloads.jobSet("", Workloads.replicatedJob("a", 1, "", PLAIN)),
            ""),
        Arguments.argumentSet("not a Job", Workloads.job("", "parallelism: 2", PLAIN), ""),
        Arguments.argumentSet(
            "not a Deployment", Workloads.deployment("", "replicas: 2", PLAIN), ""),
        Arguments.argumentSet(
            "not one that opts out", Workloads.pyTorchJob("", none, PLAIN), "none"),
        Arguments.argumentSet(
            "not one that names a group",
            Workloads.mpiJob(
                "",
                Workloads.template(
                    "annotations: {scheduling.k8s.io/group-name: g}", "schedulerName: volcano")),
            ""),
        Arguments.argumentSet(
            "not one that asks its operator",
            Workloads.mpiJob("runPolicy: {schedulingPolicy: {minAvailable: 5}}", PLAIN),
            ""),
        Arguments.argumentSet(
            "not one whose scheduler has no provider",
            Workloads.mpiJob("", Workloads.template("", "schedulerName: other")),
            ""));
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void becomesAGang(String workload, String expected) {
    Field object = created(workload);

    assertThat(String.join(" ", levels(object))).isEqualTo(expected);
    assertThat(mutated(ENABLED, VOLCANO, Reviews.toCreate(object.node())).node())
        .as("a second pass")
        .isEqualTo(object.node());
  }

  @Test
  void onlyInANamespaceThatSaysSo() {
    assertThat(
            levels(
                mutated(
                    ENABLED.replace("enabled", "disabled"),
                    VOLCANO,
                    Reviews.toCreate(Fixtures.object(Workloads.mpiJob("", PLAIN)).node()))))
        .isEmpty();
  }

  @Test
  void anUpdateKeepsWhatTheWorkloadWasCreatedAs() {
    JsonNode written = Fixtures.object(Workloads.rayCluster("", PLAIN)).node();
    JsonNode gang = created(written.toString()).node();

    assertThat(
            mutated(ENABLED.replace("enabled", "off"), VOLCANO, Reviews.toUpdate(gang, written))
                .node())
        .isEqualTo(gang);
    assertThat(mutated(ENABLED, VOLCANO, Reviews.toUpdate(written, written)).node())
        .isEqualTo(written);
  }

  @Test
  void anUpdateMayChooseAnotherLevel() {
    JsonNode gang = created(Workloads.pyTorchJob("", PLAIN, PLAIN)).node();
    JsonNode edited =
        Fixtures.object(
                Workloads.pyTorchJob(
                    "", PLAIN, Workloads.template("labels: {podmuster.io/gang: role}", "")))
            .node();

    assertThat(mutated(ENABLED, VOLCANO, Reviews.toUpdate(gang, edited)).node()).isEqualTo(edited);
  }

  @Test
  void theRulesSeeATrainJobsPodsAsTheyWillBe() {
    String queue =
        "{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: default}, spec: {capability: {cpu: 3}}}\n";
    String job =
        queue
            + Workloads.runtime(
                "",
                Workloads.replicatedJob(
                    "node",
                    4,
                    "",
                    PLAIN.replace("image:", "resources: {limits: {cpu: 1}}, image:")))
            + Workloads.trainJob("", "");

    assertThat(Fixtures.findings(ENABLED + job, VOLCANO))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.rule()).isEqualTo("gang.default-skipped");
              assertThat(finding.message()).contains("As a gang", "ueue default");
            });
    assertThat(Fixtures.findings(job, VOLCANO)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "workload | a: b                                  |                      | volcano           | true",
        "workload | a: b                                  | default-scheduler    | volcano           | true",
        "workload | a: b                                  | scheduler-plugins-scheduler | scheduler-plugins-scheduler | true",
        "existing | scheduling.x-k8s.io/pod-group: theirs |                      | default-scheduler | true",
        "none     | a: b                                  |                      | default-scheduler | false"
      })
  void aGangPodThatNamesNoSchedulerAndNoGroupGetsTheDefault(
      String level, String label, String named, String expected, boolean held) {
    String pod =
        Workloads.pod(
            "labels: {podmuster.io/gang: %s, %s}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: j, uid: u, controller: true}]"
                .formatted(level, label),
            named == null ? "" : "schedulerName: " + named);

    Field admitted = Admit.created(Fixtures.object(pod).node(), VOLCANO);

    assertThat(Pods.scheduler(admitted)).isEqualTo(expected);
    assertThat(Pods.hasGate(admitted, Keys.POD_GROUP_GATE)).isEqualTo(held);
  }

  @Test
  void aDefaultSchedulerWithoutAProviderStopsTheStart() {
    assertThatThrownBy(
            () -> BuiltIns.registry(SettingsLoader.parse("gang: {defaultScheduler: volcnao}")))
        .hasMessageStartingWith("gang.defaultScheduler: must be one of");
  }
}
