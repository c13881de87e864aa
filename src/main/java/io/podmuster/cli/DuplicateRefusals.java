package io.podmuster.cli;

import io.podmuster.rules.Exemption;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Drops the API server's word where a built-in rule, which also knows the fix, has said as much.
 */
final class DuplicateRefusals {
  /** Within one entry of these lists, the API server may blame another member than a rule does. */
  private static final Set<Object> LISTS =
      Set.of(
          "env",
          "ports",
          "volumes",
          "volumeMounts",
          "tolerations",
          "resourceClaims",
          "topologySpreadConstraints",
          "matchExpressions");

  private DuplicateRefusals() {}

  static Judgement drop(Judgement judgement) {
    List<List<Object>> explained =
        Stream.concat(
                judgement.findings().stream().filter(DuplicateRefusals::foretellsRefusal),
                judgement.exemptions().stream().map(Exemption::finding))
            .filter(finding -> !finding.rule().equals(LiveDryRun.RULE))
            .map(DuplicateRefusals::subjectOf)
            .toList();
    List<Finding> findings =
        judgement.findings().stream()
            .filter(
                finding ->
                    !finding.rule().equals(LiveDryRun.RULE)
                        || explained.stream().noneMatch(path -> overlap(path, subjectOf(finding))))
            .toList();
    return new Judgement(findings, judgement.exemptions());
  }

  /**
   * A template rule only warns where a LimitRange, a webhook or a TrainJob may still mend the pod.
   * The dry run sees none of them, so its refusal proves no more than the warning.
   */
  private static boolean foretellsRefusal(Finding finding) {
    return finding.denies() || finding.rule().startsWith("template.");
  }

  /** The path of the part that a finding is about. */
  private static List<Object> subjectOf(Finding finding) {
    List<Object> path = finding.field().segments();
    if (finding.rule().equals("trainjob.unknown-patch-target")) {
      return path.subList(0, path.size() - 1);
    }
    for (int i = 0; i < path.size(); i++) {
      if (path.get(i).equals("requests") || path.get(i).equals("limits")) {
        return path.subList(0, i);
      }
      if (LISTS.contains(path.get(i))) {
        boolean indexed = i + 1 < path.size() && path.get(i + 1) instanceof Integer;
        return path.subList(0, indexed ? i + 2 : i + 1);
      }
    }
    return path;
  }

  private static boolean overlap(List<Object> one, List<Object> other) {
    int shared = Math.min(one.size(), other.size());
    return one.subList(0, shared).equals(other.subList(0, shared));
  }
}
