package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.model.Level;
import io.podmuster.model.OperatorGang.Source;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.rules.gang.StatedGang;
import io.podmuster.schedulers.kubernetes.Native;
import io.podmuster.settings.Severity;

final class GatedLeader extends GangRule {
  GatedLeader() {
    super(
        "gang.gated-leader",
        Severity.WARN,
        "All replicas of a Hash LeaderWorkerSet are in one native PodGroup. LWS can keep a leader gated during a rollout, and on Kubernetes 1.37 one gated pod holds back its whole group.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    Field identity = plan.workload().spec().get("groupIdentity");
    if (!plan.workload().hasShape(Lws.LEADER_WORKER_SET) || !identity.is("Hash")) {
      return;
    }
    for (StatedGang gang : plan.gangs(Source.PODMUSTER)) {
      Field template = gang.sets().get(0).template();
      if (gang.isOf(Native.SCHEDULER) && Level.of(template).orElse(null) == Level.WORKLOAD) {
        report.add(
            template.label(Keys.GANG),
            "If an old replica fails during a rollout, LWS keeps its new leader gated. On Kubernetes 1.37 that holds back every waiting pod of the one group, and the rollout stops.",
            "Set %s to \"replica\".".formatted(Keys.GANG));
      }
    }
  }
}
