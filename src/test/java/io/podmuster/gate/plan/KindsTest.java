package io.podmuster.gate.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Level;
import io.podmuster.schedulers.kubernetes.Native;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Provider;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every kind, at every level, under every provider. */
class KindsTest {
  static Stream<Arguments> made() {
    return Stream.of(GangSample.values())
        .flatMap(
            sample ->
                Stream.of(Level.WORKLOAD, Level.REPLICA, Level.ROLE)
                    .flatMap(
                        level ->
                            Stream.of(
                                arguments(sample, level, Provider.KUBERNETES, "v1beta1"),
                                arguments(sample, level, Provider.KUBERNETES, "v1alpha2"),
                                arguments(sample, level, Provider.VOLCANO, "v1beta1"),
                                arguments(sample, level, Provider.COSCHEDULING, "v1alpha1"))));
  }

  @ParameterizedTest(name = "{0} at level {1} under {2} {3}")
  @MethodSource("made")
  void getsItsGroupsAndOneWriteAPod(
      GangSample sample, Level level, Provider provider, String version) {
    World world = new World(version);
    world.run(sample.yaml(level, provider), level, provider);
    assertThat(world.held()).hasSize(sample.pods());

    assertThat(world.settle()).isEmpty();

    sample.verify(level, provider, world.all(Kinds.POD), world.groups(provider));
    assertThat(world.writes).filteredOn(Action.Release.class::isInstance).hasSize(sample.pods());
    assertThat(world.writes)
        .allMatch(write -> write instanceof Action.Release || write instanceof Action.Create);
    assertThat(world.groups(provider))
        .allSatisfy(group -> assertThat(group.get("apiVersion").text()).endsWith("/" + version));
    if (provider == Provider.KUBERNETES && sample != GangSample.BARE_PODS) {
      world.groups(provider).forEach(group -> assertMadeFromTemplate(world, group, version));
    }
  }

  private static void assertMadeFromTemplate(World world, Field group, String version) {
    boolean first = version.equals("v1alpha2");
    Field link =
        first
            ? group.get("spec", "podGroupTemplateRef", "workload")
            : group.get("spec", "workloadRef");
    Field template =
        world
            .read(Native.WORKLOAD, link.get("workloadName").text())
            .get("spec", "podGroupTemplates")
            .named(link.get(first ? "podGroupTemplateName" : "templateName").text())
            .orElseThrow();
    assertThat(template.get("schedulingPolicy").node())
        .isEqualTo(group.get("spec", "schedulingPolicy").node());
  }

  static Stream<Arguments> existing() {
    return Stream.of(GangSample.values())
        .flatMap(
            sample ->
                Stream.of(Provider.values())
                    .filter(provider -> provider.scheduler().awaitsOthersGroups())
                    .map(provider -> arguments(sample, provider)));
  }

  @ParameterizedTest(name = "{0} under {1}")
  @MethodSource("existing")
  void waitsForAnExistingGroupAndNeverMakesOrRemovesIt(GangSample sample, Provider provider) {
    World world = new World();
    Kind kind = provider.podGroupKind();
    world.run(sample.yaml(Level.EXISTING, provider), Level.EXISTING, provider);

    assertThat(world.settle())
        .containsExactly(
            "WaitingForPodGroup: Waiting for "
                + kind.resource()
                + "/G, which does not exist yet and is not Podmuster's to make.");
    assertThat(world.held()).hasSize(sample.pods());

    world.create(
        Fixtures.tree(
            "{apiVersion: %s, kind: PodGroup, metadata: {name: theirs}}"
                .formatted(kind.apiVersion())));
    assertThat(world.settle()).isEmpty();
    assertThat(world.held()).isEmpty();

    world.deleteAll(Kinds.POD);
    world.settle();
    assertThat(world.writes).allMatch(Action.Release.class::isInstance);
  }
}
