package io.podmuster.rules.gang;

import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Pods;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.GroupRequest;
import io.podmuster.model.Pitfalls;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

final class ApiNotServed extends GangRule {
  ApiNotServed() {
    super(
        "gang.api-not-served",
        Severity.WARN,
        "The cluster does not serve the gang API that the workload uses. Podmuster holds the pods until it does, and pods that use Kubernetes' own gang scheduling must then be recreated; without Podmuster's label they start one by one.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    ClusterView cluster = plan.subject().cluster();
    for (Member member : plan.members()) {
      if (member.bypassesScheduler()) {
        continue;
      }
      if (member.getsPodmustersGroup()) {
        checkProvider(member, plan, report);
        continue;
      }
      for (GroupRequest each : member.requests()) {
        each.system()
            .filter(
                system ->
                    each.asksForGang()
                        && !system.has(GangScheduler.Feature.WORKS_WITHOUT_POD_GROUP)
                        && !plan.isOfOwnController(each))
            .ifPresent(system -> checkRequest(member, each, system, cluster, report));
      }
    }
  }

  private static void checkRequest(
      Member member,
      GroupRequest request,
      GangScheduler system,
      ClusterView cluster,
      Report report) {
    boolean held = member.level().isPresent() && system.awaitsOthersGroups();
    system
        .podGroupKind()
        .filter(kind -> cluster.serves(kind) == ClusterView.Served.NO)
        .ifPresent(
            kind ->
                report.add(
                    request.at(),
                    "The cluster does not serve %s, so %s."
                        .formatted(kind.resource(), held ? hold(system) : "there will be no gang"),
                    "Use a gang scheduler that the cluster has, or ask an administrator to enable this one."));
  }

  private static void checkProvider(Member member, GangFacts plan, Report report) {
    Subject subject = plan.subject();
    String scheduler = Pods.scheduler(member.template());
    GangScheduler provider = subject.context().providerOf(member.template()).orElse(null);
    if (provider == null) {
      return;
    }
    Kind kind = provider.podGroupKind().orElseThrow();
    if (subject.cluster().serves(kind) == ClusterView.Served.NO) {
      report.add(
          member.schedulerName(),
          "The setting gang.schedulers maps \"%s\" to %s, but the cluster does not serve %s. %s."
              .formatted(scheduler, provider.name(), kind.resource(), hold(provider)),
          plan.schedulerFix(
              scheduler.equals(Pods.DEFAULT_SCHEDULER)
                  ? "Name a gang scheduler that the cluster has, or ask an administrator to set gang.defaultScheduler or enable the API."
                  : "Name a gang scheduler that the cluster has, or ask an administrator to enable the API or change the setting."));
    }
  }

  private static String hold(GangScheduler provider) {
    return provider
        .pitfalls()
        .droppedField()
        .map(Pitfalls.DroppedField::outcome)
        .orElse("Podmuster will hold the pods until it does");
  }
}
