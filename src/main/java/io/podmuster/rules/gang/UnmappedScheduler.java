package io.podmuster.rules.gang;

import io.podmuster.kube.Kinds;
import io.podmuster.kube.Pods;
import io.podmuster.model.Context;
import io.podmuster.rules.Effect;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.Set;

final class UnmappedScheduler extends GangRule {
  static final String ID = "gang.unmapped-scheduler";

  UnmappedScheduler() {
    super(
        ID,
        Severity.WARN,
        "The setting gang.schedulers does not say which gang API the pods' scheduler reads, so Podmuster refuses them.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    Context context = plan.subject().context();
    for (Member member : plan.members()) {
      String name = Pods.scheduler(member.template());
      if (member.isGroupedByPodmuster()
          && !member.bypassesScheduler()
          && (plan.workload().is(Kinds.POD) || !member.namesGroup())
          && context.providerOf(member.template()).isEmpty()) {
        Set<String> mapped = context.registry().schedulers().mappedNames(context.settings());
        report.add(
            member.schedulerName(),
            "Scheduler \"%s\" is not in the setting gang.schedulers, so Podmuster cannot make its PodGroups and will refuse the pods."
                .formatted(name),
            plan.schedulerFix(
                NearNames.didYouMean(name, mapped)
                    + "Use one of %s, or ask an administrator to add this one."
                        .formatted(String.join(", ", mapped))));
      }
    }
  }

  @Override
  public Effect effect() {
    return Effect.STOPS_UNPLACED_PODS;
  }
}
