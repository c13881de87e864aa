package io.podmuster.fuzz;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.admission.FindingTexts;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.Work;
import io.podmuster.judge.Catalogue;
import io.podmuster.judge.Coverage;
import io.podmuster.judge.Judge;
import io.podmuster.kinds.jobset.JobSets;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.rules.TooLarge;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
import io.podmuster.testing.Admit;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts steps, never time. {@code make bench ROWS=worst} shows what a step costs. */
class WorkTest {

  private static final String COSTLY =
      "{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: w}, spec: {replicatedJobs: %s}}"
          .formatted(CostlyShapes.list(40_000, "{}"));

  static Stream<Named<WideReview>> sound() {
    return CostlyShapes.sound().map(review -> Named.of(review.name(), review));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("sound")
  void aSoundWorkloadThatFillsAReviewIsJudgedInFull(WideReview review) {
    byte[] body = review.body().get();
    assertThat(body).hasSizeLessThanOrEqualTo(WideReview.BYTES);
    for (WideReview.Cost cost : List.of(review.validate(body), review.mutate(body))) {
      assertThat(cost.verdict().allowed()).isTrue();
      assertThat(TooLarge.isIn(cost.verdict().judgement())).isFalse();
    }
  }

  @Test
  void anyWidenedExampleStaysWithinTheBudget() {
    List<WideReview> sample = WideReview.ofSeveralPlaces(1).toList();
    for (WideReview review :
        Stream.concat(
                CostlyShapes.faulty(),
                IntStream.range(0, sample.size() / 8).mapToObj(i -> sample.get(8 * i)))
            .toList()) {
      byte[] body = review.body().get();
      assertThat(body).as(review.name()).hasSizeLessThanOrEqualTo(WideReview.BYTES);
      assertThat(List.of(review.validate(body).steps(), review.mutate(body).steps()))
          .as(review.name())
          .allMatch(steps -> steps < 3_000_000);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"workload", "role", "replica"})
  void aJobSetsWorkIsLinearInItsRoles(String level) {
    long few = steps(CostlyShapes.inOrder(900, level));
    assertThat(steps(CostlyShapes.inOrder(4500, level))).isLessThan(6 * few);
  }

  @Test
  void hintsGiveWayAndTheFaultsRemain() {
    List<Finding> volumes = Fixtures.findings(CostlyShapes.longVolumeNames());
    assertThat(volumes)
        .hasSize(400)
        .allMatch(found -> found.rule().equals("template.missing-volume"));
    assertThat(volumes.get(0).fix()).startsWith("Did you mean");
    assertThat(volumes.get(399).fix()).startsWith("Add");
    assertThat(Fixtures.findings(CostlyShapes.aliasedRules(1000)))
        .filteredOn(Finding::denies)
        .hasSize(500)
        .allMatch(found -> found.rule().equals("flux.rule-cannot-fire"));
  }

  @Test
  void aGangOfManyRolesIsStillJudgedAsAGang() {
    String jobSet =
        CostlyShapes.jobSet(300, "workload", "", i -> "")
            .replace("{labels:", "{annotations: {podmuster.io/min-count: '301'}, labels:");
    assertThat(Fixtures.findings(jobSet)).extracting(Finding::rule).contains("gang.bad-min-count");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                                           | deny
          {rules: {'*': warn, queue.required: deny}}                   | deny
          {policy: {warnOnly: true}}                                   | warn
          {policy: {namespaces: [{names: [team-a], warnOnly: true}]}}  | warn
          {rules: {limit.too-large: audit}}                            | audit
          """)
  void anObjectOverBudgetGetsTheSeverityOfTheStrictestRule(String settings, String severity) {
    assertThat(Fixtures.verdicts(Fixtures.findings(COSTLY, settings)))
        .contains(severity + " limit.too-large at spec.replicatedJobs");
  }

  @Test
  void aCommandRefusesWhatAdmissionWouldNotRead() {
    ObjectNode pod = Fixtures.tree(CostlyShapes.lwsPod(2, "[{name: m, image: a}]"));
    ArrayNode args = pod.withArray("/spec/containers/0/args");
    Coverage command = new Coverage(Known.context(Settings.DEFAULTS, ClusterView.BLIND), null);
    IntStream.range(0, 199_000).forEach(i -> args.add(""));
    assertThat(command.judge(Kinds.POD, Field.of(pod), Fixtures.NAMESPACE).findings()).isEmpty();

    IntStream.range(0, 11_000).forEach(i -> args.add(""));
    assertThat(
            Fixtures.verdicts(
                command.judge(Kinds.POD, Field.of(pod), Fixtures.NAMESPACE).findings()))
        .containsExactly("deny limit.too-large at spec.containers[0].args");
  }

  @Test
  void aSearchForFlavorsGivesUpBeforeTheBudgetDoes() {
    String queues =
        """
        {apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: q}, spec: {clusterQueue: q}}
        ---
        {apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: q},
         spec: {namespaceSelector: {}, resourceGroups: [{coveredResources: [nvidia.com/gpu], flavors: %s}]}}
        ---
        """
            .formatted(
                CostlyShapes.list(
                    17, "{name: f#, resources: [{name: nvidia.com/gpu, nominalQuota: 1}]}"));
    String jobSet =
        CostlyShapes.jobSet(18, "workload", "", i -> "")
            .replace("{name: w}", "{name: w, labels: {kueue.x-k8s.io/queue-name: q}}");
    assertThat(Fixtures.findings(queues + jobSet, "rules: {queue.above-ceiling: deny}"))
        .extracting(Finding::rule)
        .doesNotContain(TooLarge.ID);
  }

  @Test
  void aReviewComparesAPodWithABoundedPartOfItsGroup() {
    Field pod = Field.of(Json.object().put("script", "x".repeat(2000)));
    assertThat(ClusterView.BLIND.derive(Collections.nCopies(100, pod), Integer.class, List::size))
        .isEqualTo(100);
    assertThat(
            ClusterView.BLIND.derive(Collections.nCopies(50_000, pod), Integer.class, List::size))
        .isBetween(500, 530);
  }

  @Test
  void runningOutOfTheShareForWarningsDeniesNothing() {
    Rule endless =
        new Rule("test.endless", Severity.WARN, "") {
          @Override
          public void check(Subject subject, Report report) {
            Work.spend(Integer.MAX_VALUE);
          }
        };
    Field job = Fixtures.object(CostlyShapes.lws("containers: []"));
    Judge judge =
        new Judge(
            Known.context(Settings.DEFAULTS, ClusterView.BLIND),
            List.of(endless, Catalogue.of(REGISTRY).rule("template.no-container").orElseThrow()));
    assertThat(judge.judge(Lws.LEADER_WORKER_SET, job, Fixtures.NAMESPACE).findings())
        .extracting(found -> found.severity() + " " + found.rule())
        .containsExactly("deny template.no-container", "warn limit.too-large");
  }

  @Test
  void aPodThatCannotBeStampedWithinTheBudgetIsRefusedWhateverThePolicy() {
    JsonNode pod = Fixtures.tree(CostlyShapes.lwsPod(2, CostlyShapes.list(40_000, "{}")));
    assertThat(FindingTexts.line(Admit.refusal(pod, "policy: {warnOnly: true}")))
        .startsWith("[limit.too-large] spec.containers: The pod is too large");
  }

  private static long steps(String manifest) {
    Field object = Fixtures.object(manifest);
    Work work = Work.on(object);
    Judgement judgement =
        work.get(
            () ->
                new Judge(Known.context(Settings.DEFAULTS, ClusterView.BLIND))
                    .judge(JobSets.JOB_SET, object, Fixtures.NAMESPACE));
    assertThat(TooLarge.isIn(judgement)).isFalse();
    return Stream.of(Work.Share.values()).mapToLong(work::spent).sum();
  }
}
