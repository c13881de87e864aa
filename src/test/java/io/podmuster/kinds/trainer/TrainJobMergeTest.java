package io.podmuster.kinds.trainer;

import static io.podmuster.testing.TrainerSamples.GPU_NODE;
import static io.podmuster.testing.TrainerSamples.PATCHED_POD;
import static io.podmuster.testing.TrainerSamples.PLAIN_NODE;
import static io.podmuster.testing.TrainerSamples.TRAINER_STEP;
import static io.podmuster.testing.TrainerSamples.job;
import static io.podmuster.testing.TrainerSamples.patches;
import static io.podmuster.testing.TrainerSamples.perNode;
import static io.podmuster.testing.TrainerSamples.runtime;
import static io.podmuster.testing.TrainerSamples.runtimeOf;
import static io.podmuster.testing.TrainerSamples.trainJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.podmuster.json.Field;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Finding;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.TrainerSamples;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TrainJobMergeTest {
  private static final String TORCH = "{torch: {}}";
  private static final String ONE_GPU_EACH =
      TrainerSamples.claimTemplate("a", TrainerSamples.gpus(1))
          + TrainerSamples.claimTemplate("b", TrainerSamples.gpus(1));
  private static final String RUNTIME =
      runtimeOf(
          TORCH,
          job("node", TRAINER_STEP, GPU_NODE + ", initContainers: [{name: fetch, image: app}]"),
          job("other", "{}", "containers: [{name: main, image: app}]"));
  private static final String BOTH =
      patches("node", "resourceClaims: [{name: gpu, resourceClaimName: x}]");
  private static final String RENAMED =
      "warn dra.double-gpus at spec.trainer.resourceClaimsPerNode[0].name";
  private static final String TWO_GPUS = "warn dra.process-count at spec.trainer.numProcPerNode";
  private static final String STORED = "{name: tune, uid: u1, resourceVersion: '7'}";

  static Stream<Arguments> merges() {
    String dangling =
        "deny dra.dangling-claim at " + PATCHED_POD + ".containers[0].resources.claims[0].name";
    return Stream.of(
        arguments(
            "a claim per node overrides the runtime's",
            perNode("gpu", "b"),
            "gpu(b)",
            "gpu",
            List.of()),
        arguments(
            "a claim per node with another name adds",
            perNode("accel", "b"),
            "gpu(a) accel(b)",
            "accel gpu",
            List.of(RENAMED, TWO_GPUS)),
        arguments(
            "a patch replaces the container's whole list",
            patches(
                "node",
                "resourceClaims: [{name: nic, resourceClaimTemplateName: b}], "
                    + nodeUses("{name: nic}")),
            "gpu(a) nic(b)",
            "nic",
            List.of("warn dra.unused-claim at " + PATCHED_POD + ".containers[0].resources.claims")),
        arguments(
            "a patch that uses an undeclared claim dangles",
            patches("node", nodeUses("{name: accel}")),
            "gpu(a)",
            "accel",
            List.of(dangling)),
        arguments(
            "an empty list in a patch changes nothing",
            patches("node", nodeUses("")),
            "gpu(a)",
            "gpu",
            List.of()),
        arguments(
            "a patch with the other kind of source leaves two",
            BOTH,
            "gpu(ax)",
            "gpu",
            List.of(
                "deny dra.invalid-claim at "
                    + PATCHED_POD
                    + ".resourceClaims[0].resourceClaimName")),
        arguments(
            "a claim per node repairs two sources",
            BOTH + ", " + perNode("gpu", "b"),
            "gpu(b)",
            "gpu",
            List.of()),
        arguments(
            "an init container may use a claim per node",
            perNode("accel", "b")
                + ", "
                + patches(
                    "node",
                    "initContainers: [{name: fetch, resources: {claims: [{name: accel}]}}]"),
            "gpu(a) accel(b)",
            "accel gpu",
            List.of(RENAMED, TWO_GPUS)),
        arguments(
            "another job does not get a claim per node",
            perNode("accel", "b")
                + ", "
                + patches(
                    "other", "containers: [{name: main, resources: {claims: [{name: accel}]}}]"),
            "gpu(a) accel(b)",
            "accel gpu",
            List.of(dangling, RENAMED, TWO_GPUS)),
        arguments(
            "resourcesPerNode keeps the claims in 2.4",
            "trainer: {resourcesPerNode: {requests: {cpu: 1}}}",
            "gpu(a)",
            "gpu",
            List.of()),
        arguments(
            "the later patch wins",
            patches(
                "node",
                "resourceClaims: [{name: gpu, resourceClaimTemplateName: c}]",
                "resourceClaims: [{name: gpu, resourceClaimTemplateName: b}]"),
            "gpu(b)",
            "gpu",
            List.of()),
        arguments(
            "a patch can delete nothing",
            patches(
                "node",
                "resourceClaims: [{name: gpu, resourceClaimTemplateName: null, $patch: delete}]"),
            "gpu(a)",
            "gpu",
            List.of()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("merges")
  void merges(String story, String spec, String podClaims, String nodeUses, List<String> verdicts) {
    String yaml = ONE_GPU_EACH + RUNTIME + trainJob(spec);

    Field pod = Fixtures.workload(yaml).podSets().get(0).spec();

    assertThat(pod.get("resourceClaims").items().stream().map(TrainJobMergeTest::describe))
        .containsExactly(podClaims.split(" "));
    assertThat(uses(pod.get("containers").item(0))).containsExactly(nodeUses.split(" "));
    String gateOn = "{trainer: {version: '2.4'}, rules: {trainjob.claims-need-gate: 'off'}}";
    assertThat(Fixtures.verdicts(Fixtures.findings(yaml, gateOn))).isEqualTo(verdicts);
  }

  @Test
  void aSidecarKeepsARequestThatTheNewTemplateLacks() {
    String sidecar =
        ", initContainers: [{name: side, image: app, restartPolicy: Always, resources: {claims: [{name: gpu, request: r}]}}]";

    List<Finding> findings =
        Fixtures.findings(
            ONE_GPU_EACH + runtime(TORCH, GPU_NODE + sidecar) + trainJob(perNode("gpu", "b")));

    assertThat(Fixtures.verdicts(findings))
        .containsExactly("warn dra.unknown-request at spec.runtimeRef");
    assertThat(findings.get(0).message())
        .isEqualTo(
            "In TrainingRuntime base: spec.template.spec.replicatedJobs[0].template.spec.template.spec.initContainers[0].resources.claims[0].request: "
                + "Container \"side\" names request \"r\", which ResourceClaimTemplate \"b\" does not have, so it will start without the devices.");
  }

  @Test
  void resourcesPerNodeOverlayKeyByKeyAndKeepTheirOrigins() {
    String node =
        "containers: [{name: node, image: app, resources: {limits: {cpu: 2, memory: 1Gi}}}]";

    Field limits =
        Fixtures.workload(
                runtime(TORCH, node) + trainJob("trainer: {resourcesPerNode: {limits: {cpu: 4}}}"))
            .podSets()
            .get(0)
            .spec()
            .get("containers")
            .item(0)
            .get("resources", "limits");

    assertThat(limits.entries().values())
        .map(Field::toString)
        .containsExactly("spec.trainer.resourcesPerNode.limits[cpu]=4", "spec.runtimeRef=\"1Gi\"");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          the TrainJob sizes the trainer job          | {numNodes: 2, torch: {}}         | 5    | 1 | 5 | launcher
          else the policy does                        | {numNodes: 2, torch: {}}         | null | 1 | 2 | launcher
          under MPI it sizes job node                 | {mpi: {}}                        | 5    | 5 | 1 | node
          a launcher that is a node counts as one     | {mpi: {runLauncherAsNode: true}} | 5    | 4 | 1 | node launcher
          and still leaves one other                  | {mpi: {runLauncherAsNode: true}} | 1    | 1 | 1 | node launcher
          without a policy no job gets claims         | null                             | null | 1 | 1 | ''
          """)
  void countsPodsAndChoosesTheJobsThatGetClaims(
      String story, String policy, String numNodes, long nodes, long launchers, String claiming) {
    String runtime =
        runtimeOf(policy, job("node", "{}", PLAIN_NODE), job("launcher", TRAINER_STEP, PLAIN_NODE));
    String trainer =
        "trainer: {numNodes: "
            + numNodes
            + ", resourceClaimsPerNode: [{name: gpu, resourceClaimTemplateName: a}]}";

    List<PodSet> sets = Fixtures.workload(runtime + trainJob(trainer)).podSets();

    assertThat(sets).map(PodSet::total).containsExactly(nodes, launchers);
    assertThat(
            sets.stream()
                .filter(set -> set.spec().get("resourceClaims").isPresent())
                .map(PodSet::role)
                .collect(Collectors.joining(" ")))
        .isEqualTo(claiming);
  }

  @Test
  void anOverrideOfAnOlderReleaseSuppliesAVolume() {
    String runtime =
        runtime(
            TORCH,
            "containers: [{name: node, image: app, volumeMounts: [{name: data, mountPath: /d}]}]");

    assertThat(Fixtures.verdicts(Fixtures.findings(runtime + trainJob(""))))
        .containsExactly("deny template.missing-volume at spec.runtimeRef");
    assertThat(
            Fixtures.findings(
                runtime
                    + trainJob(
                        "podTemplateOverrides: [{targetJobs: [{name: node}], spec: {volumes: [{name: data}]}}]")))
        .isEmpty();
    assertThat(
            Fixtures.findings(
                runtime
                    + trainJob(
                        "podSpecOverrides: [{targetJobs: [{name: node}], volumes: [{name: data}]}]")))
        .isEmpty();
  }

  @Test
  void anUnknownRuntimeGivesNoPodsAndNoFinding() {
    String yaml = trainJob(patches("node", nodeUses("{name: accel}")));

    assertThat(Fixtures.workload(yaml).podSets()).isEmpty();
    assertThat(Fixtures.findings(yaml)).isEmpty();
  }

  @Test
  void aMergeThatWouldBeHugeIsNotMade() {
    String[] jobs =
        IntStream.range(0, 500)
            .mapToObj(i -> job("j" + i, TRAINER_STEP, PLAIN_NODE))
            .toArray(String[]::new);
    String args = "trainer: {args: [" + "a, ".repeat(2000) + "]}";

    assertThat(Fixtures.workload(runtimeOf(TORCH, jobs) + trainJob("")).podSets()).hasSize(500);
    assertThat(Fixtures.workload(runtimeOf(TORCH, jobs) + trainJob(args)).podSets()).isEmpty();
  }

  static Stream<Arguments> snapshots() {
    String old = runtime(TORCH, GPU_NODE);
    String at = " dra.dangling-claim at " + PATCHED_POD + ".containers[0].resources.claims[0].name";
    return Stream.of(
        arguments(
            "the snapshot outranks the runtime", TrainerSamples.snapshot("u1", old), List.of()),
        arguments(
            "another TrainJob's snapshot does not",
            TrainerSamples.snapshot("u0", old),
            List.of("deny" + at)),
        arguments(
            "an unreadable snapshot proves nothing", TrainerSamples.snapshot("u1", "{"), List.of()),
        arguments("where a snapshot may exist, the runtime only warns", "", List.of("warn" + at)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("snapshots")
  void aStoredTrainJobRunsFromItsSnapshot(String story, String snapshot, List<String> verdicts) {
    String after =
        snapshot
            + runtime(TORCH, PLAIN_NODE)
            + trainJob(STORED, patches("node", nodeUses("{name: gpu}")));

    assertThat(Fixtures.verdicts(Fixtures.findingsOfUpdate(trainJob(STORED, ""), after, "")))
        .isEqualTo(verdicts);
  }

  @Test
  void whatAStoredTrainJobProvesAloneIsDeniedWhateverItsSnapshot() {
    String yaml =
        runtime(TORCH, PLAIN_NODE)
            + trainJob(STORED, "trainer: {resourcesPerNode: {claims: [{name: gpu}]}}");

    assertThat(Fixtures.verdicts(Fixtures.findings(yaml)))
        .containsExactly(
            "deny trainjob.claims-in-resources at spec.trainer.resourcesPerNode.claims");
  }

  private static String nodeUses(String claims) {
    return "containers: [{name: node, resources: {claims: [" + claims + "]}}]";
  }

  private static String describe(Field claim) {
    return claim.get("name").text()
        + "("
        + claim.get("resourceClaimTemplateName").text()
        + claim.get("resourceClaimName").text()
        + ")";
  }

  private static Stream<String> uses(Field container) {
    return container.get("resources", "claims").items().stream().map(use -> use.get("name").text());
  }
}
