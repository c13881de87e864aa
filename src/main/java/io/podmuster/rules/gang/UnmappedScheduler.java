package io.podmuster.rules.gang;

import io.podmuster.kube.Kinds;
import io.podmuster.kube.Pods;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.settings.Provider;
import io.podmuster.settings.Severity;
import java.util.Map;
import java.util.TreeSet;

final class UnmappedScheduler extends GangRule {
  UnmappedScheduler() {
    super(
        "gang.unmapped-scheduler",
        Severity.WARN,
        "The setting gang.schedulers does not say which gang API the pods' scheduler reads, so Podmuster refuses them.");
  }

  @Override
  void check(Plan plan, Report report) {
    Map<String, Provider> mapped = plan.subject().settings().gang().schedulers();
    for (Member member : plan.members()) {
      String name = Pods.scheduler(member.template());
      if (member.isGroupedByPodmuster()
          && !member.bypassesScheduler()
          && (plan.workload().is(Kinds.POD) || !member.namesGroup())
          && !mapped.containsKey(name)) {
        report.add(
            member.schedulerName(),
            "Scheduler \"%s\" is not in the setting gang.schedulers, so Podmuster cannot make its PodGroups and will refuse the pods."
                .formatted(name),
            plan.schedulerFix(
                NearNames.didYouMean(name, mapped.keySet())
                    + "Use one of %s, or ask an administrator to add this one."
                        .formatted(String.join(", ", new TreeSet<>(mapped.keySet())))));
      }
    }
  }
}
