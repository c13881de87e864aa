package io.podmuster.cli;

import io.podmuster.cluster.LiveView;
import io.podmuster.judge.Coverage;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.report.RunOutcome;
import java.util.List;
import java.util.SortedSet;
import java.util.function.Function;

/** Puts into words which rules had no say, and why. */
final class SkipReasons {
  private SkipReasons() {}

  static void noteForFiles(Coverage coverage, RunOutcome outcome) {
    note(coverage, outcome, kind -> "not in the input");
    outcome.skipRules(List.of(LiveDryRun.RULE), "without --cluster");
  }

  static void noteForCluster(Coverage coverage, RunOutcome outcome, LiveView view) {
    note(
        coverage,
        outcome,
        kind -> view.failures().getOrDefault(kind.resource(), "not served by the cluster"));
  }

  private static void note(
      Coverage coverage, RunOutcome outcome, Function<Kind, String> whyUnknown) {
    for (Kind kind : Kinds.all()) {
      SortedSet<String> rules = coverage.blind().get(kind);
      if (rules != null) {
        outcome.skipRules(rules, nameOf(kind), whyUnknown.apply(kind));
      }
    }
    outcome.skipRules(coverage.off(), "as the settings say");
  }

  /** Several API groups have a PodGroup. A plain "Queue" is Volcano's. */
  private static String nameOf(Kind kind) {
    boolean ambiguous =
        Kinds.all().stream().filter(other -> other.name().equals(kind.name())).count() > 1;
    return ambiguous && !kind.equals(Kinds.VOLCANO_QUEUE)
        ? kind.name() + "." + kind.group()
        : kind.name();
  }
}
