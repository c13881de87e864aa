package io.podmuster.rules.gang;

import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.model.GangScheduler;
import io.podmuster.rules.Effect;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;

final class MisspeltScheduler extends GangRule {
  private static final String SUFFIX = "-scheduler";

  /** In a name this short, such as "kai", one changed letter makes another name. */
  private static final int SHORT = 3;

  MisspeltScheduler() {
    super(
        "gang.misspelt-scheduler",
        Severity.WARN,
        "The schedulerName is nearly that of a known scheduler. If none answers to it, the pods stay Pending without a single Event.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    Subject subject = plan.subject();
    for (Member member : plan.members()) {
      String name = Pods.scheduler(member.template());
      // For Podmuster's own gangs, gang.unmapped-scheduler says it.
      if (member.scheduler().isPresent()
          || name.equals(Pods.DEFAULT_SCHEDULER)
          || member.bypassesScheduler()
          || member.isGroupedByPodmuster()) {
        continue;
      }
      SortedSet<String> known = knownNames(subject);
      if (!known.contains(name)) {
        Lists.first(List.copyOf(known), each -> isNear(name, each))
            .ifPresent(
                meant ->
                    report.addDoubtful(
                        member.schedulerName(),
                        "\"%s\" is nearly the name of the scheduler \"%s\". Unless one runs under this very name, nothing will ever schedule the pods."
                            .formatted(name, meant),
                        plan.schedulerFix("Set schedulerName to \"%s\".".formatted(meant))));
      }
    }
  }

  private static SortedSet<String> knownNames(Subject subject) {
    SortedSet<String> names = subject.registry().schedulers().mappedNames(subject.settings());
    names.add(Pods.DEFAULT_SCHEDULER);
    names.addAll(subject.settings().queue().schedulers().keySet());
    names.addAll(
        Lists.map(subject.registry().schedulers().all(), GangScheduler::usualSchedulerName));
    return names;
  }

  private static boolean isNear(String typed, String known) {
    String stem = stemOf(typed);
    String meant = stemOf(known);
    // The stock scheduler is called kube-scheduler, but does not answer to that.
    if (stem.equals(meant) || (stem.equals("kube") && known.equals(Pods.DEFAULT_SCHEDULER))) {
      return true;
    }
    // A second install is often told apart by an ending, as in "volcano-2" or "volcano2".
    if (Character.isDigit(typed.charAt(typed.length() - 1)) || typed.startsWith(known + "-")) {
      return false;
    }
    if (typed.endsWith(SUFFIX) && known.endsWith(SUFFIX)) {
      return meant.length() <= SHORT
          ? stem.length() == meant.length()
              && Arrays.equals(stem.chars().sorted().toArray(), meant.chars().sorted().toArray())
          : !stem.startsWith(meant + "-") && NearNames.nearest(stem, List.of(meant)).isPresent();
    }
    return NearNames.nearest(typed, List.of(known)).isPresent();
  }

  private static String stemOf(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return lower.endsWith(SUFFIX) ? lower.substring(0, lower.length() - SUFFIX.length()) : lower;
  }

  @Override
  public Effect effect() {
    return Effect.MAY_STOP_UNPLACED_PODS;
  }
}
