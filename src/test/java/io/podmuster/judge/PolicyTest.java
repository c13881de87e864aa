package io.podmuster.judge;

import static io.podmuster.testing.Known.REGISTRY;
import static io.podmuster.testing.Workloads.lws;
import static io.podmuster.testing.Workloads.template;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Judgement;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import io.podmuster.testing.Workloads;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  private static final String RULE = "gang.unknown-level";
  private static final String BAD = template("labels: {podmuster.io/gang: all}", "");
  private static final String NAMESPACE =
      "---\n{apiVersion: v1, kind: Namespace, metadata: {name: team-a, labels: {tier: dev, zone: a}}}\n";

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      the rule's own severity | {} | deny
      set for the cluster | rules: {gang.unknown-level: audit} | audit
      switched off | rules: {gang.unknown-level: off} |
      set for a family | rules: {gang.*: warn} | warn
      the id beats its family | rules: {gang.*: off, gang.unknown-level: warn} | warn
      capped | policy: {warnOnly: true} | warn
      the cap raises nothing | {rules: {gang.*: audit}, policy: {warnOnly: true}} | audit
      by name | policy: {namespaces: [{names: [team-a], rules: {gang.*: warn}}]} | warn
      by prefix | policy: {namespaces: [{names: [team-*], warnOnly: true}]} | warn
      another namespace's entry | policy: {namespaces: [{names: [team-b], warnOnly: true}]} | deny
      left out by name | policy: {namespaces: [{except: [team-a], warnOnly: true}]} | deny
      by label | policy: {namespaces: [{labels: {tier: dev}, rules: {gang.*: audit}}]} | audit
      all labels must match | policy: {namespaces: [{labels: {tier: dev, zone: b}, warnOnly: true}]} | deny
      a namespace tightens | {rules: {gang.unknown-level: off}, policy: {namespaces: [{names: [team-a], rules: {gang.*: deny}}]}} | deny
      the later entry wins | policy: {namespaces: [{rules: {gang.*: off}}, {labels: {zone: a}, rules: {gang.*: warn}}]} | warn
      no namespace lifts the cap | policy: {warnOnly: true, namespaces: [{rules: {gang.*: deny}}]} | warn
      """)
  void severity(String story, String settings, String expected) {
    assertThat(severities(NAMESPACE + lws("", "", BAD), settings))
        .isEqualTo(expected == null ? List.of() : List.of(expected));
  }

  @Test
  void unreadableLabelsNeverLeadToADenialThatAnEntryMightLift() {
    assertThat(
            severities(
                lws("", "", BAD),
                "policy: {namespaces: [{labels: {tier: dev}, rules: {gang.*: off}}]}"))
        .containsExactly("warn");
    assertThat(
            severities(
                lws("", "", BAD),
                "policy: {namespaces: [{labels: {tier: dev}, rules: {dra.*: off}}]}"))
        .containsExactly("deny");
  }

  @Test
  void anExemptionWithAReasonWaivesTheFindingAndIsKept() {
    Judgement judgement =
        exempting(
            "a trial of our own stamper",
            "policy: {namespaces: [{names: [team-a], exemptable: [gang.*]}]}");

    assertThat(judgement.findings()).isEmpty();
    assertThat(judgement.exemptions())
        .extracting(each -> each.finding().rule() + ": " + each.reason())
        .containsExactly(RULE + ": a trial of our own stamper");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      nothing is exemptable by default | a trial | {} | policy.exemptable does not list this rule
      only elsewhere | a trial | policy: {namespaces: [{names: [team-b], exemptable: [gang.*]}]} | policy.exemptable does not list this rule
      no reason | ' ' | policy: {exemptable: [gang.*]} | must give the reason
      true is no reason | true | policy: {exemptable: [gang.*]} | must give the reason
      """)
  void anExemptionThatFailsSaysWhy(String story, String reason, String settings, String note) {
    Judgement judgement = exempting(reason, settings);

    assertThat(judgement.denies()).isTrue();
    assertThat(judgement.exemptions()).isEmpty();
    assertThat(judgement.findings().get(0).fix()).contains(note);
  }

  @Test
  void anUpdateAnswersOnlyForWhatItIntroduces() {
    String old = lws("", "", BAD);

    assertThat(Fixtures.findingsOfUpdate(old, lws("", "replicas: 2", BAD), "")).isEmpty();
    assertThat(Fixtures.verdicts(Fixtures.findingsOfUpdate(old, lws("", "", BAD, BAD), "")))
        .containsExactly(
            "deny "
                + RULE
                + " at spec.leaderWorkerTemplate.leaderTemplate.metadata.labels[podmuster.io/gang]");
  }

  @Test
  void anOldWarningDoesNotExcuseANewDenialAtItsField() {
    String gang = "labels: {podmuster.io/gang: replica, scheduling.x-k8s.io/pod-group: a}";
    String warned = lws("", "", template(gang, "schedulerName: volcano"));

    assertThat(
            Fixtures.findingsOfUpdate(
                warned, warned.replace("volcano", "scheduler-plugins-scheduler"), ""))
        .extracting(finding -> finding.severity() + " " + finding.rule())
        .containsExactly("deny gang.two-mechanisms");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a child inherits its owner's exemption, u, 1",
    "but not that of a namesake, other, 0"
  })
  void inheritance(String story, String uid, int exempted) {
    String yaml =
        Workloads.object(
                "batch/v1",
                "CronJob",
                "uid: u, annotations: {exempt.podmuster.io/%s: 'on trial'}".formatted(RULE),
                "")
            + Workloads.job(
                "ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: work, uid: %s, controller: true}]"
                    .formatted(uid),
                "",
                BAD);

    Judgement judgement =
        new Judge(
                Known.context(
                    SettingsLoader.parse("policy: {exemptable: [gang.*]}"), Fixtures.view(yaml)))
            .judge(Kinds.JOB, Fixtures.object(yaml), Fixtures.NAMESPACE);

    assertThat(judgement.exemptions()).hasSize(exempted);
    assertThat(judgement.findings()).hasSize(1 - exempted);
  }

  @Test
  void namesTheRulesThatThisReleaseLacks() {
    assertThat(
            Policy.unknownRules(
                REGISTRY,
                SettingsLoader.parse(
                    "{rules: {gang.*: warn, gang.nope: off}, policy: {exemptable: ['*', gpu.*], namespaces: [{rules: {dra.nope: off, dra.dangling-claim: off}}]}}")))
        .containsExactly("dra.nope", "gang.nope", "gpu.*");
  }

  private static List<String> severities(String yaml, String settings) {
    return Fixtures.findings(yaml, settings).stream()
        .map(finding -> finding.severity().toString())
        .toList();
  }

  private static Judgement exempting(String reason, String settings) {
    Field object =
        Fixtures.object(
            lws("annotations: {exempt.podmuster.io/%s: '%s'}".formatted(RULE, reason), "", BAD));
    return new Judge(Known.context(SettingsLoader.parse(settings), ClusterView.BLIND))
        .judge(Lws.LEADER_WORKER_SET, object, Fixtures.NAMESPACE);
  }
}
