package io.podmuster.gate.plan;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.BuiltIns;
import io.podmuster.json.Field;
import io.podmuster.kinds.kubeflow.Kubeflow;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.model.Position;
import io.podmuster.model.Roles;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Provider;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The gangs of kinds that are declared in the settings. */
class DeclaredGangsTest {
  private static final String PYTORCH =
      """
      kinds:
        - {group: kubeflow.org, version: v1, kind: PyTorchJob, plural: pytorchjobs, runsToCompletion: true,
           podSets: [{each: spec.pytorchReplicaSpecs, count: replicas, template: template, minimum: $.spec.elasticPolicy.minReplicas}],
           pods: {role: training.kubeflow.org/replica-type, index: training.kubeflow.org/replica-index}}
      """;

  private static final String SIMULATION =
      "kinds: [{group: example.org, version: v1, kind: Simulation, plural: simulations, %s}]";

  private final World world = new World();

  private void declare(String settings) {
    world.registry =
        BuiltIns.registry(
            Lists.filter(BuiltIns.ALL, each -> each != Kubeflow.INTEGRATION),
            SettingsLoader.parse(settings));
  }

  static Stream<Arguments> everyWay() {
    return Stream.of(Provider.values())
        .flatMap(
            provider ->
                Stream.of(Level.WORKLOAD, Level.REPLICA, Level.ROLE)
                    .flatMap(
                        level ->
                            Stream.of("", "elasticPolicy: {minReplicas: 1}, ")
                                .map(policy -> Arguments.of(provider, level, policy))));
  }

  @ParameterizedTest
  @MethodSource("everyWay")
  void aDeclaredPyTorchJobGetsTheGroupsAndRanksOfTheBuiltInOne(
      Provider provider, Level level, String policy) {
    String job =
        GangSample.PYTORCH_JOB
            .yaml(level, provider)
            .replace("pytorchReplicaSpecs:", policy + "pytorchReplicaSpecs:");
    World builtIn = new World();
    declare(PYTORCH);

    builtIn.run(job, level, provider);
    world.run(job, level, provider);

    assertThat(groups(world, provider)).isNotEmpty().isEqualTo(groups(builtIn, provider));
    assertThat(world.held()).isEmpty();
  }

  /**
   * Each group's spec and owner, by its pods with their roles and ranks. The names differ, since a
   * declared kind's hash its API group too.
   */
  private static Map<List<String>, String> groups(World world, Provider provider) {
    assertThat(world.settle()).isEmpty();
    return world.groups(provider).stream()
        .collect(
            Collectors.toMap(
                group ->
                    world.pods(Keys.GROUP, Meta.name(group), 0).stream()
                        .map(
                            pod ->
                                Meta.name(pod)
                                    + " "
                                    + pod.label(Keys.ROLE).text()
                                    + " "
                                    + pod.label(Keys.RANK).text())
                        .toList(),
                group -> Meta.controller(group).get("kind").text() + group.get("spec").node()));
  }

  @Test
  void theStoredNameAndRecordAreFrozen() {
    declare(PYTORCH);
    world.run(
        GangSample.PYTORCH_JOB.yaml(Level.WORKLOAD, Provider.VOLCANO),
        Level.WORKLOAD,
        Provider.VOLCANO);
    Field pod = world.read(Kinds.POD, "w-worker-1");

    assertThat(pod.label(Keys.GROUP).text() + " " + pod.annotation(Keys.MEMBERSHIP).text())
        .isEqualTo("w-b3653ed1a0 1,92e4cff36a,kubeflow.org,PyTorchJob,NONE,uid-1,w,uid-1/,worker,");
  }

  static Stream<Named<String>> edits() {
    return Stream.of(
        Named.of("the declaration is removed", ""),
        Named.of("the role's label changes", PYTORCH.replace("replica-type", "job-role")),
        Named.of("the roles move", PYTORCH.replace("spec.pytorchReplicaSpecs", "spec.roles")),
        Named.of("the version changes", PYTORCH.replace("version: v1", "version: v2")),
        Named.of(
            "replicas are added",
            PYTORCH.replace("pods: {", "replicas: spec.copies, pods: {replica: copy, ")),
        Named.of("the count's path is wrong", PYTORCH.replace("count: replicas", "count: size")),
        Named.of(
            "the template's path is wrong",
            PYTORCH.replace("template: template", "template: pod")));
  }

  @ParameterizedTest
  @MethodSource("edits")
  void anEditStrandsNoPodThatWaitsForItsGroup(String edited) {
    declare(PYTORCH);
    world.run(
        GangSample.PYTORCH_JOB.yaml(Level.REPLICA, Provider.VOLCANO),
        Level.REPLICA,
        Provider.VOLCANO);

    declare(edited);

    assertThat(world.settle()).isEmpty();
    assertThat(world.held()).isEmpty();
    assertThat(world.minimums(Provider.VOLCANO)).singleElement().matches(minimum -> minimum <= 3);
  }

  @Test
  void withoutItsDeclarationAGangIsThePodsThatAreThere() {
    declare(PYTORCH);
    world.run(
        GangSample.PYTORCH_JOB.yaml(Level.WORKLOAD, Provider.VOLCANO),
        Level.WORKLOAD,
        Provider.VOLCANO);

    declare("");

    assertThat(world.minimums(Provider.VOLCANO)).containsExactly(3L);
  }

  @ParameterizedTest
  @MethodSource("edits")
  void anEditStrandsNoPodWhoseGroupExists(String edited) {
    declare(PYTORCH);
    world.run(
        GangSample.PYTORCH_JOB.yaml(Level.WORKLOAD, Provider.VOLCANO),
        Level.WORKLOAD,
        Provider.VOLCANO);
    String uid = Meta.uid(world.group(Provider.VOLCANO));
    world.edit(
        Kinds.POD, "w-worker-1", "spec: {schedulingGates: [{name: podmuster.io/pod-group}]}");

    declare(edited);

    assertThat(Meta.uid(world.group(Provider.VOLCANO))).isEqualTo(uid);
    assertThat(world.held()).isEmpty();
  }

  @Test
  void podsThatNameTheirGangKeepItWhenTheirKindIsDeclared() {
    String job =
        GangSample.PYTORCH_JOB
            .yaml(Level.WORKLOAD, Provider.VOLCANO)
            .replace(
                "\"metadata\":{\"labels\":{",
                "\"metadata\":{\"annotations\":{\"podmuster.io/min-count\":\"3\"},\"labels\":{\"podmuster.io/gang-name\":\"w\",");
    declare(PYTORCH);

    world.run(job, Level.WORKLOAD, Provider.VOLCANO);

    assertThat(Meta.name(world.group(Provider.VOLCANO)))
        .isEqualTo(
            Membership.of(REGISTRY.definitionOf(Kinds.POD), "w", Roles.MAIN, Position.NONE)
                .groupName(Level.WORKLOAD));
    assertThat(world.held()).isEmpty();
  }

  private static final String THROUGH_JOBS =
      SIMULATION.formatted(
          "children: [Job], podSets: [{each: spec.stages, count: size, template: template}], pods: {owner: example.org/run, role: example.org/stage}");

  private static final String JOB =
      """
      {apiVersion: batch/v1, kind: Job, metadata: {name: w-%s, ownerReferences: [%s]}, spec: {parallelism: %d, template: {
        metadata: {labels: {podmuster.io/gang: workload, example.org/run: w, example.org/stage: %1$s}}, spec: {schedulerName: volcano}}}}
      """;

  private static final String TWO_STAGES =
      """
      {apiVersion: example.org/v1, kind: Simulation, metadata: {name: w}, spec: {stages: [{name: mesh, size: 2, template: $TASK}, {name: Solve, size: 3, template: $TASK}]}}
      """;

  private void load(Level level, String... documents) {
    world.load(GangSample.expand(String.join("\n---\n", documents), level, Provider.VOLCANO));
  }

  @Test
  void thePodsOfItsChildrenFormOneGang() {
    declare(THROUGH_JOBS);
    String owner = "{kind: Simulation, name: w}";

    load(
        Level.WORKLOAD,
        TWO_STAGES,
        JOB.formatted("mesh", owner, 2),
        JOB.formatted("solve", owner, 3));

    Field group = world.group(Provider.VOLCANO);
    assertThat(group.get("spec", "minTaskMember").node()).hasToString("{\"mesh\":2,\"solve\":3}");
    assertThat(Meta.controller(group).get("kind").text()).isEqualTo("Simulation");
    assertThat(world.held()).isEmpty();
  }

  @Test
  void aPodThatOnlyBearsTheLabelsIsKeptOut() {
    declare(THROUGH_JOBS);

    load(Level.WORKLOAD, TWO_STAGES, JOB.formatted("mesh", "", 1));

    assertThat(world.settle())
        .singleElement()
        .asString()
        .contains("its controllers do not lead to Simulation w");
  }

  @Test
  void thePodsOfAJobKeepItsGroupWhenItsOwnerIsDeclared() {
    load(Level.WORKLOAD, JOB.formatted("mesh", "", 2));

    declare(THROUGH_JOBS);

    assertThat(world.minimums(Provider.VOLCANO)).containsExactly(2L);
    assertThat(world.held()).isEmpty();
  }

  /** Deletes a pod of the Job that runs a stage, and has the Job make another. */
  private List<Long> minimumsAfterReplacing(String stage) {
    world.delete(Kinds.POD, "w-" + stage + "-1");
    world.addPod(world.read(Kinds.JOB, "w-" + stage), 1);
    List<Long> minimums = world.minimums(Provider.VOLCANO);
    assertThat(world.held()).isEmpty();
    return minimums;
  }

  private void startTwoStages() {
    String owner = "{kind: Simulation, name: w}";
    load(
        Level.WORKLOAD,
        TWO_STAGES,
        JOB.formatted("mesh", owner, 2),
        JOB.formatted("solve", owner, 3));
    world.settle();
    world.place();
    world.settle();
  }

  @Test
  void aReplacementDoesNotWaitForFellowsThatRunInTheGroupOfAnEarlierDeclaration() {
    declare(THROUGH_JOBS);
    startTwoStages();

    declare(
        THROUGH_JOBS
            .replace("pods: {", "pods: {attempt: app.kubernetes.io/try, ")
            .replace("kind: Simulation,", "kind: Simulation, shortNames: [sim],"));
    assertThat(minimumsAfterReplacing("mesh")).as("the same name").containsExactly(5L);
    declare("");
    assertThat(minimumsAfterReplacing("solve")).containsExactly(1L, 5L);
  }

  @Test
  void norForThoseThatRunInTheGroupsOfTheirJobs() {
    declare(SIMULATION.formatted("children: [Job]"));
    startTwoStages();

    declare(THROUGH_JOBS);

    assertThat(minimumsAfterReplacing("solve")).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aGroupThatAWrongDeclarationMadeTooLargeIsMadeAgain() {
    declare(PYTORCH.replace("count: replicas", "defaultCount: 5").replace("replica-type", "wrong"));
    world.run(
        GangSample.PYTORCH_JOB.yaml(Level.WORKLOAD, Provider.VOLCANO),
        Level.WORKLOAD,
        Provider.VOLCANO);
    assertThat(world.group(Provider.VOLCANO).get("spec", "minTaskMember").isAbsent())
        .as("no minimum for roles that no pod shows")
        .isTrue();
    assertThat(world.minimums(Provider.VOLCANO)).containsExactly(10L);

    declare(PYTORCH);

    assertThat(world.minimums(Provider.VOLCANO)).containsExactly(3L);
  }

  @Test
  void anOwnerReferenceMayNameAnotherVersion() {
    declare(PYTORCH.replace("version: v1", "version: v2"));
    Field pod =
        Fixtures.object(
            "metadata: {ownerReferences: [{apiVersion: kubeflow.org/v1, kind: PyTorchJob, name: w, controller: true}]}");

    assertThat(world.registry.membership(pod).map(Membership::workload)).contains("w");
  }

  private static String pod(String name, Level level, String labels, boolean controlled) {
    return "{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {podmuster.io/gang: %s, %s}, ownerReferences: [{kind: Simulation, name: w, controller: %s}]}, spec: {schedulerName: volcano}}"
        .formatted(name, level, labels, controlled);
  }

  @Test
  void eachReplicaAndEachAttemptHasItsGroup() {
    declare(
        SIMULATION.formatted(
            "replicas: spec.copies, podSets: [{at: spec, role: node, count: size, times: [hosts], template: template}], pods: {replica: copy, index: i, attempt: try}"));

    load(
        Level.REPLICA,
        "{apiVersion: example.org/v1, kind: Simulation, metadata: {name: w}, spec: {copies: 2, size: 2, hosts: 3, template: $TASK}}",
        pod("a", Level.REPLICA, "copy: '0', i: '4', try: '1'", true),
        pod("b", Level.REPLICA, "copy: '1', i: '0', try: '1'", true),
        pod("c", Level.REPLICA, "copy: '1', i: '0', try: '2'", true));

    assertThat(world.minimums(Provider.VOLCANO)).containsExactly(6L, 6L, 6L);
    assertThat(world.read(Kinds.POD, "a").label(Keys.RANK).text()).isEqualTo("4");
  }

  @Test
  void aRoleThatIsCreatedLaterIsNotWaitedForAndAnOwnerNeedNotControl() {
    declare(
        SIMULATION.formatted(
            "podSets: [{at: spec.driver, role: driver, template: .}, {at: spec.executor, role: executor, count: $.spec.instances, template: ., afterRoles: [driver]}], pods: {role: role, controlled: false}"));

    load(
        Level.WORKLOAD,
        "{apiVersion: example.org/v1, kind: Simulation, metadata: {name: w}, spec: {instances: 4, driver: $TASK, executor: $TASK}}",
        pod("driver", Level.WORKLOAD, "role: driver", false));

    assertThat(world.minimums(Provider.VOLCANO)).containsExactly(1L);
    assertThat(world.held()).isEmpty();
  }

  @Test
  void theWorkloadsMinimumAndQueueReachItsGroup() {
    declare(
        SIMULATION.formatted(
            "minimum: spec.least, queue: spec.queue, podSets: [{at: spec, role: node, count: size, template: template}]"));

    load(
        Level.WORKLOAD,
        "{apiVersion: example.org/v1, kind: Simulation, metadata: {name: w}, spec: {size: 8, least: 5, queue: research, template: $TASK}}",
        pod("a", Level.WORKLOAD, "", true));

    assertThat(world.minimums(Provider.VOLCANO)).containsExactly(5L);
    assertThat(world.group(Provider.VOLCANO).get("spec", "queue").text()).isEqualTo("research");
  }
}
