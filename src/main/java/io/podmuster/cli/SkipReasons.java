package io.podmuster.cli;

import io.podmuster.cluster.LiveView;
import io.podmuster.judge.Coverage;
import io.podmuster.kube.Kind;
import io.podmuster.model.Integration;
import io.podmuster.model.Registry;
import io.podmuster.report.RunOutcome;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Function;

/** Puts into words which rules had no say, and why. */
final class SkipReasons {
  private SkipReasons() {}

  static void noteForFiles(Coverage coverage, RunOutcome outcome, Set<Kind> held) {
    note(
        coverage,
        outcome,
        kind ->
            held.contains(kind)
                ? "the input may hold only some; see --complete"
                : "not in the input");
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
    for (Kind kind : coverage.registry().kinds()) {
      SortedSet<String> rules = coverage.blind().get(kind);
      if (rules != null) {
        outcome.skipRules(rules, nameOf(kind, coverage.registry()), whyUnknown.apply(kind));
      }
    }
    outcome.skipRules(coverage.off(), "as the settings say");
  }

  /** Several API groups have a PodGroup. */
  private static String nameOf(Kind kind, Registry registry) {
    boolean ambiguous =
        registry.kinds().stream().filter(other -> other.name().equals(kind.name())).count() > 1;
    return ambiguous
            && !registry.all(Integration.PlainName.class).contains(new Integration.PlainName(kind))
        ? kind.name() + "." + kind.group()
        : kind.name();
  }
}
