package io.podmuster.cli;

import io.podmuster.cluster.LiveView;
import io.podmuster.judge.Coverage;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.report.Outcome;
import java.util.SortedSet;
import java.util.function.Function;

/** Puts into words which rules had no say, and why. */
final class SkippedRules {
  private SkippedRules() {}

  static void note(Coverage coverage, Outcome outcome, Function<Kind, String> whyUnknown) {
    for (Kind kind : Kinds.all()) {
      SortedSet<String> rules = coverage.blind().get(kind);
      if (rules != null) {
        outcome.skipRules(
            rules, "for want of " + nameOf(kind) + " (" + whyUnknown.apply(kind) + ")");
      }
    }
    outcome.skipRules(coverage.off(), "as the settings say");
  }

  static String whyUnknown(Kind kind, LiveView view) {
    return view.failures().getOrDefault(kind.resource(), "the cluster does not serve it");
  }

  /** Several API groups have a PodGroup. */
  private static String nameOf(Kind kind) {
    boolean ambiguous =
        Kinds.all().stream().filter(other -> other.name().equals(kind.name())).count() > 1;
    return ambiguous ? kind.name() + "." + kind.group() : kind.name();
  }
}
