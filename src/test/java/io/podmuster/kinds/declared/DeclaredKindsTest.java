package io.podmuster.kinds.declared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podmuster.BuiltIns;
import io.podmuster.model.Level;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.Registry;
import io.podmuster.rules.Finding;
import io.podmuster.settings.SettingsException;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Provider;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Declarations, and the findings on objects of declared kinds. {@code DeclaredGangsTest} has their
 * groups.
 */
class DeclaredKindsTest {
  private static final String ONE_ROLE =
      "podSets: [{at: spec, role: node, count: size, template: template}]";
  private static final String ROLES =
      "podSets: [{each: spec.roles, count: size, template: template%s}], pods: {role: role}";
  private static final String NO_IMAGE = "template: {spec: {containers: [{name: main}]}}";

  private static String settings(String keys) {
    return "kinds: [{group: example.org, version: v1, kind: Simulation, plural: simulations, %s}]"
        .formatted(keys);
  }

  private static String simulation(String name, String spec) {
    return GangSample.expand(
        "{apiVersion: example.org/v1, kind: Simulation, metadata: {name: %s}, spec: {%s}}"
            .formatted(name, spec),
        Level.WORKLOAD,
        Provider.VOLCANO);
  }

  static Stream<Arguments> findings() {
    return Stream.of(
        Arguments.of(
            "a sound object has no finding", ONE_ROLE, "size: 2, template: $TASK", List.of()),
        Arguments.of(
            "a count may be a string",
            ONE_ROLE + ", minimum: spec.least",
            "size: '4', least: 4, template: $TASK",
            List.of()),
        Arguments.of(
            "an empty string asks the operator for no group",
            ONE_ROLE + ", ownGroup: {scheduler: volcano, when: spec.batch}",
            "batch: '', size: 2, template: $TASK",
            List.of()),
        Arguments.of(
            "a template's fault only warns, since the operator may mend it",
            ONE_ROLE,
            NO_IMAGE,
            List.of("warn template.missing-image at spec.template.spec.containers[0].image")),
        Arguments.of(
            "it is denied where the operator adds nothing",
            ONE_ROLE + ", operatorAddsNothing: true",
            NO_IMAGE,
            List.of("deny template.missing-image at spec.template.spec.containers[0].image")),
        Arguments.of(
            "an incomplete template is left alone",
            ROLES.formatted(", incomplete: true"),
            "roles: {A: {" + NO_IMAGE + "}}",
            List.of()),
        Arguments.of(
            "a finding in a map of roles has the key as written",
            ROLES.formatted(""),
            "roles: {Chief: {" + NO_IMAGE + "}}",
            List.of(
                "warn template.missing-image at spec.roles.Chief.template.spec.containers[0].image")),
        Arguments.of(
            "a PodSpec and its metadata may stand apart",
            "podSets: [{at: spec, role: node, podSpec: pod, metadata: meta}]",
            "meta: {labels: {podmuster.io/gang: all}}, pod: {containers: [{name: main}]}",
            List.of(
                "warn template.missing-image at spec.pod.containers[0].image",
                "deny gang.unknown-level at spec.meta.labels[podmuster.io/gang]")),
        Arguments.of(
            "a minimum above the size is denied where it is written",
            ONE_ROLE + ", minimum: spec.least",
            "size: 2, least: 3, template: $TASK",
            List.of("deny gang.bad-min-count at spec.least")),
        Arguments.of(
            "the object's scheduler is that of its templates",
            ONE_ROLE + ", scheduler: spec.scheduler",
            "scheduler: mine, template: {metadata: {labels: {podmuster.io/gang: workload}}, spec: {containers: [{name: main, image: a}]}}",
            List.of("warn gang.unmapped-scheduler at spec.scheduler")),
        Arguments.of(
            "two roles cannot share a name",
            ROLES.formatted(""),
            "roles: [{name: a, template: $TASK}, {name: a, template: $TASK}]",
            List.of("deny name.duplicate at spec.roles[1]")),
        Arguments.of(
            "an order of creation cuts the gang short",
            ROLES.formatted(", after: dependsOn"),
            "roles: [{name: a, template: $TASK}, {name: b, dependsOn: [a], template: $TASK}]",
            List.of("warn gang.cut-short at spec.roles[1].dependsOn")),
        Arguments.of(
            "the operator's own group clashes with the label",
            ONE_ROLE + ", ownGroup: {scheduler: volcano, when: spec.gang}",
            "gang: true, template: $TASK",
            List.of("deny gang.two-mechanisms at spec.gang")),
        Arguments.of(
            "it does not where the object turns it off",
            ONE_ROLE + ", ownGroup: {scheduler: volcano, when: spec.gang}",
            "gang: false, template: $TASK",
            List.of()),
        Arguments.of(
            "a derived name must fit",
            ONE_ROLE + ", names: [{suffix: '-{role}-{index}', limit: 8}]",
            "size: 11, template: $TASK",
            List.of("deny name.too-long at metadata.name")),
        Arguments.of(
            "an embedded object is judged as its own kind",
            "embeds: [{each: spec.components, at: template}]",
            "components: [{template: {apiVersion: v1, kind: Service}}, {template: {apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: main}]}}}}}]",
            List.of(
                "deny template.missing-image at spec.components[1].template.spec.template.spec.containers[0].image")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void findings(String story, String declaration, String spec, List<String> expected) {
    assertThat(Fixtures.verdicts(Fixtures.findings(simulation("w", spec), settings(declaration))))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "7",
        "[1, null, {}]",
        "{a: null, b: 7, c: {template: 7, size: x}}",
        "[{name: 7, template: {metadata: 7, spec: []}, size: -1}]"
      })
  void anObjectOfAnotherShapeIsNeverDenied(String roles) {
    assertThat(Fixtures.findings(simulation("w", "roles: " + roles), settings(ROLES.formatted(""))))
        .noneMatch(Finding::denies);
  }

  @Test
  void theDeclaredPathsTellThatAnObjectIsSuspendedOrHasEnded() {
    Registry registry =
        BuiltIns.registry(
            SettingsLoader.parse(
                settings("suspend: spec.paused, finished: {phase: status.state, values: [DONE]}")));
    Lifecycle lifecycle = registry.lifecycleOf(Fixtures.object(simulation("w", "")));

    assertThat(lifecycle.suspension(Fixtures.object("spec: {paused: true}"))).isPresent();
    assertThat(lifecycle.isFinished(Fixtures.object("status: {state: DONE}"))).isTrue();
    assertThat(
            lifecycle.isAtRest(Fixtures.object("{spec: {paused: false}, status: {state: BUSY}}")))
        .isFalse();
  }

  @Test
  void aKindWithChildrenMayBeDeclaredInTwoVersions() {
    String each =
        "{group: a.org, version: %s, kind: A, plural: as, children: [Job], pods: {owner: o}, "
            + ONE_ROLE
            + "}";
    Registry registry =
        BuiltIns.registry(
            SettingsLoader.parse(
                "kinds: [%s, %s]".formatted(each.formatted("v1"), each.formatted("v2"))));

    assertThat(registry.kindOf("a.org/v2", "A")).isPresent();
  }

  static Stream<Arguments> badDeclarations() {
    return Stream.of(
        Arguments.of(
            "kinds: [{version: v1, kind: A, plural: as}]", "kinds[0].group: must be an API group"),
        Arguments.of(
            "kinds: [{group: a.org, version: v1, kind: a, plural: as}]",
            "kinds[0].kind: must be the name of a kind"),
        Arguments.of(
            "kinds: [{group: ray.io, version: v1, kind: RayJob, plural: rayjobs}]",
            "kinds[0].kind: is built in"),
        Arguments.of(
            "kinds: [{group: a.org, version: v1, kind: A, plural: as}, {group: a.org, version: v1, kind: A, plural: as}]",
            "kinds[1].kind: is declared twice"),
        Arguments.of(
            "kinds: [{group: ray.io, version: v1, kind: Other, plural: rayjobs}]",
            "kinds[0].plural: is another kind's"),
        Arguments.of(settings("embeds: [{at: .}]"), "kinds[0].embeds[0].at: must say where"),
        Arguments.of(
            settings(
                "podSets: [{at: a, role: a, template: t}, {at: b, role: a, template: t}], pods: {role: r}"),
            "kinds[0].podSets[1].role: is an earlier"),
        Arguments.of(
            settings(
                "podSets: [{at: a, role: a, template: t, afterRoles: [b]}, {at: b, role: b, template: t}], pods: {role: r}"),
            "kinds[0].podSets[0].afterRoles: must name roles"),
        Arguments.of(settings("podSet: []"), "kinds[0].podSet: unknown setting"),
        Arguments.of(settings("podSets: [{template: t}]"), "kinds[0].podSets[0].each: or else at"),
        Arguments.of(
            settings("podSets: [{at: spec, template: t}]"),
            "kinds[0].podSets[0].role: goes with at"),
        Arguments.of(
            settings("podSets: [{at: spec, role: a}]"),
            "kinds[0].podSets[0].template: or else podSpec"),
        Arguments.of(
            settings("podSets: [{each: 'spec.roles[*]', template: t}]"),
            "kinds[0].podSets[0].each: must be a dotted path"),
        Arguments.of(
            settings("podSets: [{each: spec.roles, template: t}]"),
            "kinds[0].pods.role: must name the label"),
        Arguments.of(
            settings(ONE_ROLE + ", pods: {index: 'a b'}"),
            "kinds[0].pods.index: must be the key of a label"),
        Arguments.of(
            settings(ONE_ROLE + ", children: [Job]"), "kinds[0].pods.owner: goes with children"),
        Arguments.of(
            settings(ONE_ROLE + ", children: [Jop], pods: {owner: o}"),
            "kinds[0].children: names \"Jop\""),
        Arguments.of(
            settings(ONE_ROLE + ", replicas: spec.copies"),
            "kinds[0].pods.replica: goes with replicas"),
        Arguments.of(
            settings("ownGroup: {scheduler: slurm}"),
            "kinds[0].ownGroup.scheduler: must be one of kubernetes, volcano"),
        Arguments.of(
            settings("names: [{suffix: '-{job}'}]"),
            "kinds[0].names[0].suffix: must be a part of a name"),
        Arguments.of(settings("finished: {phase: status.state}"), "kinds[0].finished: needs both"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("badDeclarations")
  void aBadDeclarationIsRefusedByItsKey(String settings, String message) {
    assertThatThrownBy(() -> BuiltIns.registry(SettingsLoader.parse(settings)))
        .isInstanceOf(SettingsException.class)
        .hasMessageStartingWith(message);
  }
}
