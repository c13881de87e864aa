package io.podmuster.rules.gang;

import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.StatedGang.Source;
import io.podmuster.settings.GangSettings;
import io.podmuster.settings.Provider;
import io.podmuster.settings.Severity;
import io.podmuster.workload.PodSet;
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
  void check(Plan plan, Report report) {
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
              .doubtfulUnless(isCertain(gang, first, own, plan.subject().settings().gang()))
              .add(
                  set.spec().get("schedulerName"),
                  "%s has %s on scheduler \"%s\" and %s on \"%s\". Neither scheduler sees the whole gang, so its pods will stay Pending."
                      .formatted(gang.title(), sets.get(0).role(), first, set.role(), own),
                  "Give all its templates the same schedulerName.");
        }
      }
    }
  }

  private static boolean isCertain(
      StatedGang gang, String first, String second, GangSettings settings) {
    if (gang.source() != Source.PODMUSTER) {
      return gang.isOf(GangSystem.NATIVE);
    }
    Optional<Provider> one = settings.providerOf(first);
    Optional<Provider> other = settings.providerOf(second);
    return one.isPresent()
        && other.isPresent()
        && (one.get() != other.get() || one.get() == Provider.KUBERNETES);
  }
}
