package io.podmuster.why;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.judge.Catalogue;
import io.podmuster.judge.Judge;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Rule;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
import io.podmuster.why.Cause.Stage;
import java.util.List;
import java.util.Optional;

/** The rules' findings on the top workload. */
final class FindingSection {
  private static final int MOST_SHOWN = 10;

  private FindingSection() {}

  static void explain(WorkloadState snapshot, List<Cause> causes) {
    // Too little is kept of a cached pod to judge it.
    if (snapshot.isOfCaches() && Kinds.POD.describes(snapshot.family().top())) {
      return;
    }
    for (Finding finding : faults(snapshot)) {
      stage(finding, snapshot)
          .ifPresent(
              stage ->
                  causes.add(
                      new Cause(
                          stage, Texts.clause(finding.message()), Texts.clause(finding.fix()))));
    }
  }

  static List<Branch> describe(WorkloadState snapshot) {
    List<Branch> findings =
        judge(snapshot.family().top(), snapshot, snapshot.settings()).stream()
            .filter(finding -> finding.severity() != Severity.AUDIT)
            .map(
                finding ->
                    new Branch(
                        "%s %s at %s"
                            .formatted(finding.severity(), finding.rule(), finding.field()),
                        List.of(
                            Branch.leaf(finding.message()), Branch.leaf("Fix: " + finding.fix()))))
            .toList();
    return findings.isEmpty()
        ? List.of()
        : List.of(new Branch("Findings", Branch.atMost(MOST_SHOWN, findings, "finding")));
  }

  /** A policy that switches a rule off mends no fault, and one that denies makes none fatal. */
  private static List<Finding> faults(WorkloadState snapshot) {
    Field top = snapshot.family().top();
    if (snapshot.isAdmitted()) {
      // Whatever has become of Kueue's queue since, it no longer holds these pods.
      top = Field.of(top.node().deepCopy());
      if (top.get("metadata", "labels").node() instanceof ObjectNode labels) {
        labels.remove(KueueKeys.QUEUE_NAME);
      }
    }
    return judge(top, snapshot, snapshot.settings().withoutPolicy());
  }

  private static List<Finding> judge(Field top, WorkloadState snapshot, Settings settings) {
    return new Judge(snapshot.context().with(settings))
        .judgeUnreviewed(snapshot.registry().kindOf(top).orElseThrow(), top, snapshot.namespace())
        .findings();
  }

  private static Optional<Stage> stage(Finding finding, WorkloadState snapshot) {
    Optional<Rule> rule = Catalogue.of(snapshot.registry()).rule(finding.rule());
    Family family = snapshot.family();
    boolean unplaced = family.pods().stream().noneMatch(Pods::hasNode);
    boolean stops =
        finding.denies()
            || (snapshot.livePods() < snapshot.expectedPods()
                && rule.filter(
                        its ->
                            Lists.any(
                                snapshot.events(),
                                event -> its.isConfirmedBy(event.get("reason").text())))
                    .isPresent());
    return switch (rule.map(Rule::effect).orElse(Effect.BY_SEVERITY)) {
      case BY_SEVERITY -> when(stops, Stage.IMPOSSIBLE);
      case STOPS_UNPLACED_PODS -> when(stops || unplaced, Stage.IMPOSSIBLE);
      case MAY_STOP_UNPLACED_PODS ->
          when(stops, Stage.IMPOSSIBLE).or(() -> when(unplaced, Stage.LIKELY_IMPOSSIBLE));
      case SURVIVABLE ->
          when(
              stops && (family.pods().isEmpty() || Kinds.POD.describes(family.top())),
              Stage.IMPOSSIBLE);
      case NEVER_ADMITTED -> Optional.of(Stage.IMPOSSIBLE);
      case NEVER_RESUMED -> when(snapshot.suspension(family.top()).isPresent(), Stage.IMPOSSIBLE);
      case PAUSED -> Optional.of(Stage.QUEUE);
      case NONE -> Optional.empty();
    };
  }

  private static Optional<Stage> when(boolean holds, Stage stage) {
    return holds ? Optional.of(stage) : Optional.empty();
  }
}
