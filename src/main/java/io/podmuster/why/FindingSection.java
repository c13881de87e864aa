package io.podmuster.why;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.judge.Judge;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Pods;
import io.podmuster.kueue.Holds;
import io.podmuster.rules.Finding;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
import io.podmuster.why.Cause.Stage;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rules' findings on the top workload. */
final class FindingSection {
  private static final int MOST_SHOWN = 10;

  /** Warnings that are the reason when no pod has a node. */
  private static final Set<String> FATAL_WARNINGS =
      Set.of(
          "dra.admin-access",
          "dra.missing-device-class",
          "dra.missing-source",
          "dra.too-many-devices",
          "gang.unmapped-scheduler",
          "offload.unknown-endpoint",
          "trainjob.missing-runtime");

  /** Warnings that are the reason unless other workloads or settings make up for them. */
  private static final Set<String> LIKELY_WARNINGS =
      Set.of("gang.start-order-deadlock", "gang.too-few-pods", "gang.koordinator-no-minimum");

  /** The queue rules that do not say "never admitted". */
  private static final Set<String> OTHER_QUEUE_RULES =
      Set.of("queue.required", "queue.unmanaged", "queue.stopped", "queue.slice-remainder");

  /** Denied as ambiguous, yet pods that exist get a group that can form. */
  private static final Set<String> SURVIVABLE_DENIALS =
      Set.of("gang.templates-disagree", "gang.bad-min-count");

  /** Warnings about pods that KubeRay may never make. */
  private static final Set<String> RAY_WARNINGS =
      Set.of(
          "ray.likely-refused", "ray.needs-feature-gate", "ray.invalid-job", "ray.invalid-service");

  /** The reasons of the Events with which KubeRay confirms such a warning. */
  private static final Pattern RAY_REFUSAL =
      Pattern.compile("InvalidRay\\w+|FailedToCreate(Head|Worker)Pod");

  private FindingSection() {}

  /** The rules that are named here, for the test that each is in the catalogue. */
  static List<String> namedRules() {
    return Stream.of(
            FATAL_WARNINGS, LIKELY_WARNINGS, OTHER_QUEUE_RULES, SURVIVABLE_DENIALS, RAY_WARNINGS)
        .flatMap(Set::stream)
        .toList();
  }

  static List<Branch> describe(Snapshot snapshot, List<Cause> causes) {
    for (Finding finding : faults(snapshot)) {
      stage(finding, snapshot)
          .ifPresent(
              stage ->
                  causes.add(
                      new Cause(
                          stage, Texts.clause(finding.message()), Texts.clause(finding.fix()))));
    }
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
  private static List<Finding> faults(Snapshot snapshot) {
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

  private static List<Finding> judge(Field top, Snapshot snapshot, Settings settings) {
    return new Judge(settings, snapshot.cluster())
        .judgeUnreviewed(Kinds.of(top).orElseThrow(), top, snapshot.namespace())
        .findings();
  }

  private static Optional<Stage> stage(Finding finding, Snapshot snapshot) {
    String rule = finding.rule();
    if (SURVIVABLE_DENIALS.contains(rule)
        && !snapshot.family().pods().isEmpty()
        && !Kinds.POD.describes(snapshot.family().top())) {
      return Optional.empty();
    }
    if (!finding.denies() && RAY_WARNINGS.contains(rule)) {
      boolean confirmed =
          snapshot.livePods() < snapshot.expectedPods()
              && snapshot.events().stream()
                  .anyMatch(event -> RAY_REFUSAL.matcher(event.get("reason").text()).matches());
      return confirmed ? Optional.of(Stage.IMPOSSIBLE) : Optional.empty();
    }
    if (!rule.startsWith("queue.")) {
      boolean unplaced = snapshot.family().pods().stream().noneMatch(Pods::hasNode);

      if (finding.denies() || (unplaced && FATAL_WARNINGS.contains(rule))) {
        return Optional.of(Stage.IMPOSSIBLE);
      }
      return unplaced && LIKELY_WARNINGS.contains(rule)
          ? Optional.of(Stage.LIKELY_IMPOSSIBLE)
          : Optional.empty();
    }
    if (rule.equals("queue.unmanaged") && Holds.suspension(snapshot.family().top()).isPresent()) {
      return Optional.of(Stage.IMPOSSIBLE);
    }
    if (rule.equals("queue.stopped")) {
      return Optional.of(Stage.QUEUE);
    }
    return OTHER_QUEUE_RULES.contains(rule) ? Optional.empty() : Optional.of(Stage.IMPOSSIBLE);
  }
}
