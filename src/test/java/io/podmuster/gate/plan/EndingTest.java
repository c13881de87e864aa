package io.podmuster.gate.plan;

import static io.podmuster.model.Level.ROLE;
import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Known.REGISTRY;
import static io.podmuster.testing.Provider.KUBERNETES;
import static io.podmuster.testing.Provider.VOLCANO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.podmuster.json.Field;
import io.podmuster.kinds.jobset.JobSets;
import io.podmuster.kinds.kubeflow.Kubeflow;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.PlayedOperators;
import io.podmuster.testing.Provider;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A group reserves nothing for pods that have ended or will not come. */
class EndingTest {
  private final World world = new World();

  static Stream<Arguments> everyKindAndProvider() {
    return Stream.of(GangSample.values())
        .flatMap(
            sample -> Stream.of(Provider.values()).map(provider -> arguments(sample, provider)));
  }

  private void start(GangSample sample, Provider provider) {
    world.run(sample.yaml(WORKLOAD, provider), WORKLOAD, provider);
    world.settle();
    world.place();
    world.settle();
  }

  @ParameterizedTest(name = "{0} under {1}")
  @MethodSource("everyKindAndProvider")
  void finishedPodsThatStayKeepNoGroup(GangSample sample, Provider provider) {
    start(sample, provider);
    List<Field> pods = world.all(Kinds.POD);
    pods.forEach(pod -> world.finish(pod == pods.get(0) ? "Succeeded" : "Failed", Meta.name(pod)));

    assertThat(world.settle()).isEmpty();

    assertThat(world.groups(provider)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"VOLCANO", "COSCHEDULING"})
  void theReservationEndsAtOnceAndTheGroupAfterAWait(Provider provider) {
    start(GangSample.JOB, provider);
    world.finish("Failed", "w-0", "w-1", "w-2");

    List<Action> actions = world.decide(world.keys().get(0));

    assertThat(actions).extracting(action -> action.patience().toSeconds()).containsExactly(0L, 5L);
    assertThat(((Action.Patch) actions.get(0)).patch().get("spec").toString())
        .isEqualTo("{\"minResources\":null}");
  }

  @Test
  void podsThatAreBeingDeletedKeepTheirGroupButNoReservation() {
    start(GangSample.JOB, VOLCANO);
    for (String pod : world.podsOf("main")) {
      world.edit(Kinds.POD, pod, "metadata: {finalizers: [example.org/slow]}");
      world.delete(Kinds.POD, pod);
    }

    assertThat(resources(VOLCANO)).isEmpty();
  }

  static Stream<Arguments> atRest() {
    String ended = "status: {conditions: [{type: %s, status: 'True'}]}";
    return Stream.of(
        arguments(GangSample.JOB, Kinds.JOB, "spec: {suspend: true}"),
        arguments(GangSample.JOB, Kinds.JOB, ended.formatted("Failed")),
        arguments(GangSample.JOB_SET, JobSets.JOB_SET, "spec: {suspend: true}"),
        arguments(GangSample.TRAIN_JOB, JobSets.JOB_SET, ended.formatted("Completed")),
        arguments(GangSample.RAY_CLUSTER, Ray.RAY_CLUSTER, "spec: {suspend: true}"),
        arguments(GangSample.MPI_JOB, Kubeflow.MPI_JOB, "spec: {runPolicy: {suspend: true}}"),
        arguments(GangSample.MPI_JOB, Kubeflow.MPI_JOB, ended.formatted("Succeeded")),
        arguments(GangSample.PYTORCH_JOB, Kubeflow.PYTORCH_JOB, ended.formatted("Failed")));
  }

  @ParameterizedTest(name = "{0} with {2}")
  @MethodSource("atRest")
  void aWorkloadAtRestReservesNothingThoughPodsAreLeft(
      GangSample sample, Kind kind, String change) {
    start(sample, VOLCANO);
    Field before = world.read(kind, "w");
    assertThat(resources(VOLCANO)).isNotEmpty();

    Field after = world.edit(kind, "w", change);

    assertThat(resources(VOLCANO)).isEmpty();
    assertThat(OwnerChanges.matter(before, after, REGISTRY) || change.startsWith("spec")).isTrue();
  }

  @Test
  void theClusterOfAFinishedRayJobStaysAGang() {
    start(GangSample.RAY_JOB, VOLCANO);

    world.edit(Ray.RAY_JOB, "w", "status: {jobDeploymentStatus: Complete}");

    assertThat(resources(VOLCANO)).isEqualTo("30m");
  }

  @ParameterizedTest(name = "{0} under {1} has minimum {2}")
  @CsvSource({
    "JOB, VOLCANO, 3",
    "JOB, COSCHEDULING, 2",
    "PYTORCH_JOB, VOLCANO, 3",
    "MPI_JOB, COSCHEDULING, 2"
  })
  void windingDownReservesOnlyForThePodsStillToRun(
      GangSample sample, Provider provider, long minimum) {
    start(sample, provider);

    world.finish("Succeeded", Meta.name(world.all(Kinds.POD).get(2)));

    assertThat(resources(provider)).isEqualTo("20m");
    assertThat(world.minimums(provider)).containsExactly(minimum);
  }

  @Test
  void barePodsWindDownAndALaterRunOfTheSameNameIsWholeAgain() {
    start(GangSample.BARE_PODS, VOLCANO);
    world.finish("Succeeded", "a");
    assertThat(resources(VOLCANO)).isEqualTo("10m");
    world.finish("Succeeded", "b");

    world.create(Fixtures.tree(GangSample.barePod("c", 2, WORKLOAD, VOLCANO)));

    assertThat(world.minimums(VOLCANO)).as("two that succeeded and two new").containsExactly(4L);
  }

  @Test
  void aGroupThatVolcanoLetInWithoutResourcesQueuesAgainWhenItGetsThem() {
    Field lws =
        world.run(
            GangSample.LWS_ORDINAL
                .yaml(ROLE, VOLCANO)
                .replace("replicas: 2", "startupPolicy: LeaderReady"),
            ROLE,
            VOLCANO);
    world.settle();
    Field ahead =
        Lists.first(world.groups(VOLCANO), group -> group.get("spec", "minMember").numberOr(0) == 2)
            .orElseThrow();
    assertThat(ahead.get("spec", "minResources").isAbsent()).as("before the workers come").isTrue();
    world.edit(Volcano.POD_GROUP, Meta.name(ahead), "status: {phase: Inqueue}");

    new PlayedOperators(world).addWorkers(lws, world.read(Kinds.POD, "w-0"));
    world.settle();

    Field group = world.read(Volcano.POD_GROUP, Meta.name(ahead));
    assertThat(group.get("spec", "minResources", "cpu").text()).isEqualTo("20m");
    assertThat(group.get("status", "phase").text()).isEqualTo("Pending");
  }

  @ParameterizedTest
  @EnumSource(names = {"VOLCANO", "COSCHEDULING"})
  void aSettingLeavesMinResourcesOutOfNewAndOldGroups(Provider provider) {
    start(GangSample.JOB, provider);

    world.settings = SettingsLoader.parse("gang: {minResources: false}");
    world.run(
        GangSample.STATEFUL_SET.yaml(WORKLOAD, provider).replace("name: w", "name: s"),
        WORKLOAD,
        provider);
    world.settle();

    assertThat(world.groups(provider))
        .hasSize(2)
        .noneMatch(group -> group.get("spec").node().has("minResources"));
  }

  private String resources(Provider provider) {
    return world.group(provider).get("spec", "minResources", "cpu").text();
  }

  @Test
  void anImmutableMinimumIsNoFaultOfAJobThatWindsDown() {
    World old = new World("v1alpha2");
    old.run(GangSample.JOB.yaml(WORKLOAD, KUBERNETES), WORKLOAD, KUBERNETES);
    old.settle();
    old.place();

    old.finish("Succeeded", "w-0");

    assertThat(old.settle()).isEmpty();
  }

  @Test
  void thePodsOfAWorkloadThatIsBeingDeletedKeepNoReservation() {
    start(GangSample.JOB, VOLCANO);
    world.edit(Kinds.JOB, "w", "metadata: {finalizers: [example.org/slow]}");

    world.delete(Kinds.JOB, "w");

    assertThat(resources(VOLCANO)).isEmpty();
  }
}
