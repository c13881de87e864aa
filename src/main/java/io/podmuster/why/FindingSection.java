package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.judge.Judge;
import io.podmuster.kube.Kinds;
import io.podmuster.kueue.Holds;
import io.podmuster.rules.Finding;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
import io.podmuster.why.Cause.Stage;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The rules' findings on the top workload. */
final class FindingSection {
  private static final int MOST_SHOWN = 10;

  /** Warnings that, on a workload which is in fact stuck, are the reason. */
  private static final Set<String> FATAL_WARNINGS = Set.of();

  /** The queue rules that do not say "never admitted". */
  private static final Set<String> OTHER_QUEUE_RULES =
      Set.of("queue.required", "queue.unmanaged", "queue.stopped", "queue.slice-remainder");

  private FindingSection() {}

  static List<Branch> describe(Snapshot snapshot, List<Cause> causes) {
    Settings settings = snapshot.settings();
    // A policy that switches a rule off does not mend the fault, nor does one that denies make it
    // fatal.
    for (Finding finding : judge(snapshot, settings.withoutPolicy())) {
      stage(finding, snapshot)
          .ifPresent(
              stage ->
                  causes.add(
                      new Cause(
                          stage, Texts.clause(finding.message()), Texts.clause(finding.fix()))));
    }
    List<Branch> findings =
        judge(snapshot, settings).stream()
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

  private static List<Finding> judge(Snapshot snapshot, Settings settings) {
    Field top = snapshot.family().top();
    return new Judge(settings, snapshot.cluster())
        .judge(Kinds.of(top).orElseThrow(), top, snapshot.namespace())
        .findings();
  }

  private static Optional<Stage> stage(Finding finding, Snapshot snapshot) {
    String rule = finding.rule();
    if (!rule.startsWith("queue.")) {
      return finding.denies() || FATAL_WARNINGS.contains(rule)
          ? Optional.of(Stage.IMPOSSIBLE)
          : Optional.empty();
    }
    if (rule.equals("queue.unmanaged") && Holds.suspension(snapshot.family().top()).isPresent()) {
      return Optional.of(Stage.IMPOSSIBLE);
    }
    // A Volcano queue's faults lie at other fields, and Kueue's admission does not answer them.
    if (snapshot.isAdmitted() && !finding.message().contains("Volcano")) {
      return Optional.empty();
    }
    if (rule.equals("queue.stopped")) {
      return Optional.of(Stage.QUEUE);
    }
    return OTHER_QUEUE_RULES.contains(rule) ? Optional.empty() : Optional.of(Stage.IMPOSSIBLE);
  }
}
