package io.podmuster.rules.gang;

import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.model.Context;
import io.podmuster.model.GangFlag;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.OperatorGang.Source;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.List;
import java.util.Optional;

final class SplitSchedulers extends GangRule {
  SplitSchedulers() {
    super(
        "gang.split-schedulers",
        Severity.DENY,
        "The members of one group name different schedulers, and none of these sees the whole gang. Only a warning where one scheduler may serve both names.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (StatedGang gang : plan.gangs()) {
      if (gang.source() == Source.OPERATOR
          && plan.flag().filter(GangFlag::overwritesScheduler).isPresent()) {
        continue;
      }
      // An operator that makes the group fills in the scheduler where a template names none.
      List<PodSet> sets =
          Lists.filter(
              gang.sets(),
              set ->
                  set.count().value() > 0
                      && (gang.source() != Source.OPERATOR
                          || set.spec().get("schedulerName").isPresent()));
      for (PodSet set : sets) {
        String first = Pods.scheduler(sets.get(0).template());
        String own = Pods.scheduler(set.template());
        if (!own.equals(first)) {
          report
              .doubtfulUnless(isCertain(gang, first, own, plan.subject().context()))
              .add(
                  set.spec().get("schedulerName"),
                  "%s has %s on scheduler \"%s\" and %s on \"%s\". Neither scheduler sees the whole gang, so its pods will stay Pending."
                      .formatted(gang.title(), sets.get(0).role(), first, set.role(), own),
                  "Give all its templates the same schedulerName.");
        }
      }
    }
  }

  private static boolean isCertain(StatedGang gang, String first, String second, Context context) {
    if (gang.source() != Source.PODMUSTER) {
      return gang.has(GangScheduler.Feature.KUBE_SCHEDULER);
    }
    Optional<GangScheduler> one =
        context.registry().schedulers().providerOf(first, context.settings());
    Optional<GangScheduler> other =
        context.registry().schedulers().providerOf(second, context.settings());
    return one.isPresent()
        && other.isPresent()
        && (!one.equals(other) || one.get().has(GangScheduler.Feature.KUBE_SCHEDULER));
  }
}
