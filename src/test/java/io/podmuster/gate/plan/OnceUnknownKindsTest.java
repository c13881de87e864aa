package io.podmuster.gate.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.BuiltIns;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Registry;
import io.podmuster.model.Trait;
import io.podmuster.model.WorkloadKind;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Admit;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import io.podmuster.testing.PlayedOperators;
import io.podmuster.testing.Provider;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What earlier releases did with the pods of kinds that they did not know must stay as it was. */
class OnceUnknownKindsTest {
  private static final Registry EARLIER =
      new Registry(
          Lists.map(BuiltIns.ALL, each -> each.withoutKinds(kind -> kind.has(Trait.ONCE_UNKNOWN))));

  private static final String DECLARED = Scratch.read(Path.of("examples/declared/settings.yaml"));
  private static final String TF_JOB =
      Scratch.read(Path.of("src/test/resources/kinds/tfjobs.kubeflow.org.yaml"));

  static Stream<Named<Kind>> kinds() {
    return Known.REGISTRY.all(WorkloadKind.class).stream()
        .filter(kind -> kind.has(Trait.ONCE_UNKNOWN))
        .map(kind -> Named.of(kind.api().apiVersion() + " " + kind, kind.api()));
  }

  private static ObjectNode pod(Kind owner, String scheduler, String labels, String annotations) {
    return Fixtures.tree(
        """
        apiVersion: v1
        kind: Pod
        metadata:
          name: w-worker-0
          namespace: team-a
          labels: {training.kubeflow.org/replica-type: worker, training.kubeflow.org/replica-index: '0', %s}
          annotations: {%s}
          ownerReferences: [{apiVersion: %s, kind: %s, name: w, uid: u1, controller: true}]
        spec: {schedulerName: %s, containers: [{name: main, image: app}]}
        """
            .formatted(labels, annotations, owner.apiVersion(), owner.name(), scheduler));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("kinds")
  void aReplacementPodThatNamesItsGangIsStampedAsBefore(Kind kind) {
    for (ObjectNode pod :
        List.of(
            pod(
                kind,
                "volcano",
                "podmuster.io/gang: workload, podmuster.io/gang-name: mine",
                "podmuster.io/min-count: '4'"),
            pod(
                kind,
                "volcano",
                "podmuster.io/gang: role, kueue.x-k8s.io/pod-group-name: mine",
                "kueue.x-k8s.io/pod-group-total-count: '4'"))) {
      Field before = Admit.created(pod, EARLIER);

      assertThat(before.label(Keys.GROUP).text()).startsWith("mine-");
      assertThat(Admit.created(pod, Known.REGISTRY).node()).isEqualTo(before.node());
      assertThat(Known.REGISTRY.membership(before).orElseThrow().isBare()).isTrue();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("kinds")
  void aReplacementPodThatNamesAPodGroupStaysInIt(Kind kind) {
    for (String scheduler : List.of("volcano", "default-scheduler")) {
      ObjectNode pod =
          pod(
              kind,
              scheduler,
              "podmuster.io/gang: workload",
              "scheduling.k8s.io/group-name: theirs");

      assertThat(Admit.created(pod, EARLIER).label(Keys.GROUP).text()).isEqualTo("theirs");
      assertThat(Admit.created(pod, Known.REGISTRY).label(Keys.GROUP).text()).isEqualTo("theirs");
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("kinds")
  void anOffloadedPodStaysAPlainPod(Kind kind) {
    assertThat(
            Known.REGISTRY.membership(
                Field.of(pod(kind, "volcano", "podmuster.io/offload: site", ""))))
        .isEmpty();
  }

  @Test
  void aJobWhosePodsNameAGangLargerThanItselfGetsNoFindingAndThatMinimum() {
    String named =
        TF_JOB
            .replace(
                "podmuster.io/gang: workload",
                "podmuster.io/gang: workload, podmuster.io/gang-name: mine")
            .replace(
                "metadata: {labels:",
                "metadata: {annotations: {podmuster.io/min-count: '8'}, labels:")
            .replace("\n  labels:", "\n  annotations: {podmuster.io/min-count: '8'}\n  labels:");
    World world = new World();
    world.load(named);

    assertThat(Fixtures.findings(Fixtures.documents(named).get(0).node().toString())).isEmpty();
    assertThat(world.minimums(Provider.VOLCANO)).containsExactly(8L);
  }

  @Test
  void aDeclarationReplacesTheBuiltInKindAndDroppingItKeepsTheGroup() {
    World world = new World();
    world.registry = BuiltIns.registry(SettingsLoader.parse(DECLARED));
    world.load(TF_JOB);
    String group = Meta.name(world.group(Provider.VOLCANO));
    assertThat(world.read(Kinds.POD, "w-worker-1").annotation(Keys.MEMBERSHIP).isPresent())
        .isTrue();
    world.place();

    world.registry = Known.REGISTRY;
    world.delete(Kinds.POD, "w-worker-1");
    Field job = world.all(Known.REGISTRY.kindOf("kubeflow.org/v1", "TFJob").orElseThrow()).get(0);
    world.create(
        PlayedOperators.pod(
            job,
            "w-worker-1",
            job.get("spec", "tfReplicaSpecs", "Worker", "template"),
            Map.of(
                "training.kubeflow.org/replica-type",
                "worker",
                "training.kubeflow.org/replica-index",
                "1")));

    assertThat(Meta.name(world.group(Provider.VOLCANO))).isEqualTo(group);
    assertThat(world.held()).isEmpty();
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource({
    "grove.io, PodClique, v1alpha1",
    "grove.io, PodCliqueSet, v1alpha1",
    "batch.volcano.sh, Job, v1alpha1",
    "workloads.x-k8s.io, RoleBasedGroup, v1alpha1",
    "kubeflow.org, MPIJob, v1"
  })
  void anEarlierDeclarationStillHolds(String group, String kind, String version) {
    Registry registry =
        BuiltIns.registry(
            SettingsLoader.parse(
                "kinds: [{group: %s, version: %s, kind: %s, plural: %ss, podSets: [{at: spec, role: main, template: template}]}]"
                    .formatted(group, version, kind, kind.toLowerCase(Locale.ROOT))));

    assertThat(
            registry
                .definitionOf(registry.kindOf(group + "/" + version, kind).orElseThrow())
                .fingerprint())
        .isNotEmpty();
  }
}
