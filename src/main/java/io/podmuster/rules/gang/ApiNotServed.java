package io.podmuster.rules.gang;

import io.podmuster.gang.GroupLink;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Provider;
import io.podmuster.settings.Severity;

final class ApiNotServed extends GangRule {
  ApiNotServed() {
    super(
        "gang.api-not-served",
        Severity.WARN,
        "The cluster does not serve the gang API that the workload uses. Podmuster holds the pods until it does, and pods that use Kubernetes' own gang scheduling must then be recreated; without Podmuster's label they start one by one.");
  }

  @Override
  void check(Plan plan, Report report) {
    ClusterView cluster = plan.subject().cluster();
    for (Member member : plan.members()) {
      if (member.bypassesScheduler()) {
        continue;
      }
      if (member.isGroupedByPodmuster() && !keepsTrainersGroup(member)) {
        checkProvider(member, plan, report);
        continue;
      }
      for (Mechanism each : member.mechanisms()) {
        boolean judgedWithLws =
            each.type() == Mechanism.Type.CONTROLLER
                && plan.workload().hasShape(Kinds.LEADER_WORKER_SET);
        boolean held = member.level().isPresent() && !each.isOf(GangSystem.KAI);
        each.system()
            .filter(
                system -> system != GangSystem.KOORDINATOR && each.asksForGang() && !judgedWithLws)
            .flatMap(GangSystem::podGroupKind)
            .filter(kind -> cluster.serves(kind) == ClusterView.Served.NO)
            .ifPresent(
                kind ->
                    report.add(
                        each.at(),
                        "The cluster does not serve %s, so %s."
                            .formatted(
                                kind.resource(), held ? hold(kind) : "there will be no gang"),
                        "Use a gang scheduler that the cluster has, or ask an administrator to enable this one."));
      }
      Field old = member.set().spec().get("workloadRef");
      if (old.isPresent() && cluster.serves(Kinds.NATIVE_POD_GROUP) == ClusterView.Served.YES) {
        report.add(
            old,
            "Kubernetes 1.36 removed workloadRef, so this cluster will drop the field and start the pods one by one.",
            "Name a PodGroup in spec.schedulingGroup.podGroupName, or use the label %s."
                .formatted(Keys.GANG));
      }
    }
  }

  /** See {@link GivenGroup}. */
  private static boolean keepsTrainersGroup(Member member) {
    return member.scheduler().orElse(null) == GangSystem.NATIVE
        && Lists.any(
            member.mechanisms(),
            each -> each.type() == Mechanism.Type.CONTROLLER && each.isOf(GangSystem.COSCHEDULING));
  }

  private static void checkProvider(Member member, Plan plan, Report report) {
    Subject subject = plan.subject();
    String scheduler = Pods.scheduler(member.template());
    Provider provider = subject.settings().gang().providerOf(scheduler).orElse(null);
    if (provider == null) {
      return;
    }
    Kind kind = GroupLink.podGroupKind(provider);
    if (subject.cluster().serves(kind) == ClusterView.Served.NO) {
      report.add(
          member.schedulerName(),
          "The setting gang.schedulers maps \"%s\" to %s, but the cluster does not serve %s. %s."
              .formatted(scheduler, provider, kind.resource(), hold(kind)),
          plan.schedulerFix(
              "Name a gang scheduler that the cluster has, or ask an administrator to enable the API or change the setting."));
    }
  }

  /** An API server without native PodGroups drops the field that names one, for good. */
  private static String hold(Kind podGroup) {
    return podGroup.equals(Kinds.NATIVE_POD_GROUP)
        ? "Podmuster will hold the pods, and those made while the feature gate GenericWorkload is off must be recreated"
        : "Podmuster will hold the pods until it does";
  }
}
