package io.podmuster.kinds.flux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.rules.Finding;
import io.podmuster.testing.Admit;
import io.podmuster.testing.Fixtures;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class EnsembleRulesTest {
  private static final String JOBS = "jobs: [{name: sim, command: run}]\n";
  private static final String GROW = "rules: [{trigger: start, action: {name: grow}}]\n";
  private static final String SHRINK = "rules: [{trigger: start, action: {name: shrink}}]\n";
  private static final String ELASTIC = "size: 2, minSize: 1, maxSize: 4";

  private static ObjectNode ensemble(String cluster, String yaml) {
    ObjectNode ensemble =
        Fixtures.tree(
            "{apiVersion: ensemble.flux-framework.org/v1alpha1, kind: Ensemble, metadata: {name: e}, spec: {members: [{minicluster: {spec: {containers: [{image: i}], "
                + cluster
                + "}}}]}}");
    ensemble.withObject("/spec/members/0").put("ensemble", yaml);
    return ensemble;
  }

  /** Each finding with its path into the string, if it has one. */
  private static List<String> verdicts(ObjectNode ensemble) {
    return Fixtures.findings(ensemble.toString()).stream()
        .map(
            finding ->
                finding.severity()
                    + " "
                    + finding.rule()
                    + " "
                    + finding
                        .field()
                        .beyond()
                        .orElse(finding.field().toString())
                        .replaceFirst("spec.members\\[0]\\.(ensemble: )?", ""))
        .toList();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      trigger: metric, name: count.sim.success, when: 3, action: {name: terminate} |
      trigger: metric, name: mean.sim-pending, when: '>= 5', action: {name: grow, value: 2, repetitions: 3, backoff: 2} |
      trigger: job-finish, name: anything, action: {name: submit, label: sim} |
      trigger: job-success, action: {name: terminate} | deny flux.rule-cannot-fire rules[0].trigger
      trigger: metric, name: count.sim, action: {name: terminate} | deny flux.rule-cannot-fire rules[0].name
      trigger: metric, name: mean.other-pending, action: {name: terminate} | deny flux.rule-cannot-fire rules[0].name
      trigger: metric, name: max.sim-duration, when: '== 5', action: {name: terminate} | deny flux.rule-cannot-fire rules[0].when
      trigger: metric, name: max.sim-duration, when: '> 0.5', action: {name: terminate} | deny flux.rule-cannot-fire rules[0].when
      trigger: metric, name: max.sim-duration, when: '=> 5', action: {name: terminate} | deny flux.rule-cannot-fire rules[0].when
      trigger: metric, name: max.sim-duration, when: '5', action: {name: terminate} | deny flux.rule-cannot-fire rules[0].when
      trigger: start, action: {name: scale} | deny flux.rule-cannot-fire rules[0].action.name
      trigger: start, action: {name: submit, label: sin} | deny flux.rule-cannot-fire rules[0].action.label
      trigger: start, action: {name: custom, label: mine} | deny flux.rule-cannot-fire rules[0].action.label
      trigger: start, action: {name: terminate, repetitions: 0} | deny flux.rule-cannot-fire rules[0].action.repetitions
      trigger: start, action: {name: grow, value: -1} | deny flux.cannot-resize rules[0].action.value
      trigger: start, action: {name: grow, value: '2'} | deny flux.bad-ensemble-yaml rules[0].action.value
      trigger: start, action: {name: grow, backoff: 1.5} | deny flux.bad-ensemble-yaml rules[0].action.backoff
      trigger: start | deny flux.bad-ensemble-yaml rules[0].action
      trigger: job-finish, action: {name: grow} | warn flux.suspect-rule rules[0].action.repetitions
      trigger: start, when: 1, action: {name: terminate} | warn flux.suspect-rule rules[0].when
      trigger: start, action: {name: terminate, replications: 2} | warn flux.suspect-rule rules[0].action.replications
      """)
  void judgesARule(String rule, String expected) {
    assertThat(verdicts(ensemble(ELASTIC, JOBS + "rules: [{" + rule + "}]")))
        .containsExactlyElementsOf(Stream.ofNullable(expected).toList());
  }

  static Stream<Arguments> members() {
    String bomb =
        IntStream.range(1, 12)
            .mapToObj(i -> "a%d: &a%d [*a%d, *a%3$d, *a%3$d, *a%3$d]\n".formatted(i, i, i - 1))
            .collect(Collectors.joining("", "a0: &a0 [x]\n", ""));
    return Stream.of(
        arguments(
            "YAML that does not parse", ELASTIC, "jobs: [", "deny flux.bad-ensemble-yaml ensemble"),
        arguments("an empty string", ELASTIC, "", "deny flux.bad-ensemble-yaml ensemble"),
        arguments("an alias bomb", ELASTIC, bomb, "warn flux.bad-ensemble-yaml ensemble"),
        arguments(
            "an alias of itself", ELASTIC, "jobs: &a [*a]", "warn flux.bad-ensemble-yaml ensemble"),
        arguments("no jobs", ELASTIC, GROW, "deny flux.bad-ensemble-yaml jobs"),
        arguments(
            "a negative heartbeat",
            ELASTIC,
            JOBS + GROW + "logging: {heartbeat: -1}",
            "deny flux.bad-ensemble-yaml logging.heartbeat"),
        arguments(
            "an unknown logging key",
            ELASTIC,
            JOBS + GROW + "logging: {debugg: yes}",
            "deny flux.bad-ensemble-yaml logging.debugg"),
        arguments(
            "a merged job too large",
            ELASTIC,
            "jobs: [&j {name: y, command: n}, {<<: *j, nodes: 5}]\n" + GROW,
            "deny flux.job-too-large jobs[1].nodes"),
        arguments(
            "a metric that custom code may record",
            ELASTIC,
            JOBS
                + "custom: 'def mine(): pass'\nrules: [{trigger: metric, name: mean.own, action: {name: custom, label: mine}}]",
            "warn flux.rule-cannot-fire rules[0].name"),
        arguments(
            "growth without maxSize",
            "size: 2",
            JOBS + GROW,
            "deny flux.cannot-resize minicluster.spec.maxSize"),
        arguments(
            "growth between equal bounds",
            "size: 2, maxSize: 2",
            JOBS + GROW,
            "deny flux.cannot-resize minicluster.spec.maxSize"),
        arguments(
            "only growth between equal bounds that are both written",
            "size: 2, minSize: 2, maxSize: 2",
            JOBS + GROW,
            "deny flux.cannot-resize minicluster.spec.maxSize"),
        arguments(
            "only growth, from the ceiling",
            "size: 4, minSize: 2, maxSize: 4",
            JOBS + GROW,
            "warn flux.cannot-resize minicluster.spec.maxSize"),
        arguments(
            "only shrinking, from the floor",
            "size: 2, minSize: 2, maxSize: 4",
            JOBS + SHRINK,
            "warn flux.cannot-resize minicluster.spec.minSize"),
        arguments(
            "shrinking a single pod",
            "size: 1",
            JOBS + SHRINK,
            "deny flux.cannot-resize minicluster.spec.minSize"),
        arguments(
            "shrinking without minSize",
            "size: 3",
            JOBS + SHRINK,
            "warn flux.quorum-lowered minicluster.spec.minSize"),
        arguments(
            "a size above maxSize",
            "size: 5, minSize: 1, maxSize: 4",
            JOBS + GROW,
            "deny flux.size-out-of-range minicluster.spec.size"),
        arguments(
            "a batch container, which the operator makes a launcher",
            "containers: [{image: i, batch: true}]",
            JOBS + "rules: []",
            "deny flux.bad-container minicluster.spec.containers[0].batch"),
        arguments(
            "an empty image",
            "containers: [{image: ''}]",
            JOBS + "rules: []",
            "deny flux.bad-member minicluster.spec.containers[0].image"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("members")
  void judgesAMember(String story, String cluster, String yaml, String expected) {
    assertThat(verdicts(ensemble(cluster, yaml))).containsExactly(expected);
  }

  @Test
  void aMemberThatCannotGrowIsToldToRaiseItsCeiling() {
    assertThat(Fixtures.findings(ensemble("size: 2, maxSize: 2", JOBS + GROW).toString()))
        .extracting(Finding::fix)
        .containsExactly("Set maxSize above size, or remove the rule.");
  }

  @Test
  void aMemberAtItsCeilingMayShrinkAndGrowAgain() {
    String both =
        "rules: [{trigger: start, action: {name: shrink}}, {trigger: start, action: {name: grow}}]";
    assertThat(verdicts(ensemble("size: 4, minSize: 2, maxSize: 4", JOBS + both))).isEmpty();
  }

  @Test
  void aFindingLeadsIntoTheString() {
    Finding finding =
        Fixtures.findings(
                ensemble(
                        ELASTIC,
                        JOBS + "rules: [{trigger: start, action: {name: submit, label: sin}}]")
                    .toString())
            .get(0);

    assertThat(finding.field()).hasToString("spec.members[0].ensemble");
    assertThat(finding.message())
        .isEqualTo(
            "In spec.members[0].ensemble: rules[0].action.label: There is no job \"sin\" to submit, so the runner fails when the rule fires.");
    assertThat(finding.fix()).startsWith("Did you mean \"sim\"?");
  }

  @Test
  void refusesABranchThatTheShellWouldInterpret() {
    ObjectNode ensemble = ensemble(ELASTIC, JOBS + GROW);
    ensemble.withObject("/spec/members/0").put("branch", "main; true");

    assertThat(verdicts(ensemble)).containsExactly("deny flux.bad-member branch");
  }

  static Stream<Arguments> heartbeats() {
    String rest = JOBS + GROW + "custom: |\n  def mine():   # 🙂 kept\n      pass";
    return Stream.of(
        arguments(
            "no logging", "# 🙂 mine\n" + rest, "# 🙂 mine\nlogging:\n  heartbeat: 60\n" + rest),
        arguments(
            "block logging",
            "logging:\n    debug: no # why\n" + rest,
            "logging:\n    heartbeat: 60\n    debug: no # why\n" + rest),
        arguments(
            "a zero",
            "logging:\n  heartbeat: 0  # off\n" + rest,
            "logging:\n  heartbeat: 60  # off\n" + rest),
        arguments(
            "an empty flow mapping",
            "logging: {}\n" + rest,
            "logging: {\"heartbeat\": 60}\n" + rest),
        arguments(
            "CRLF",
            "---\r\n" + JOBS + GROW,
            "---\r\nlogging:\r\n  heartbeat: 60\r\n" + JOBS + GROW),
        arguments(
            "one flow mapping",
            "{" + GROW + "}",
            "{\"logging\": {\"heartbeat\": 60}, " + GROW + "}"),
        arguments("an explicit value", "logging: {heartbeat: 3}\n" + rest, null),
        arguments(
            "a zero that something else refers to",
            "logging: {heartbeat: &z 0}\nother: *z\n" + rest,
            null),
        arguments("no rule that resizes", JOBS + "rules: []", null));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("heartbeats")
  void spellsOutTheHeartbeatAndKeepsEveryOtherByte(String story, String before, String after) {
    assertThat(
            Admit.created(ensemble(ELASTIC, before)).node().at("/spec/members/0/ensemble").asText())
        .isEqualTo(Objects.requireNonNullElse(after, before));
  }

  @Test
  void fillsBoundsAndSidecarAndWarnsOfTheLowerQuorum() {
    ObjectNode ensemble = ensemble("size: 3", JOBS + SHRINK);

    JsonNode spec = Admit.created(ensemble).get("spec").node();

    assertThat(spec.at("/members/0/minicluster/spec").toString())
        .endsWith("\"size\":3,\"minSize\":1,\"maxSize\":3}");
    assertThat(spec.at("/sidecar/port").asText()).isEqualTo("50051");
    assertThat(Admit.verdict(ensemble, "", "CREATE").judgement().findings())
        .extracting(Finding::rule)
        .containsExactly("flux.quorum-lowered");
  }
}
