package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Level;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class NoIdentity extends GangRule {
  static final String ID = "gang.no-identity";

  NoIdentity() {
    super(
        ID,
        Severity.DENY,
        "A pod of no known workload asks for a gang without saying which, so Podmuster cannot tell who its fellow members are.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    Field pod = plan.workload().object();
    if (plan.workload().is(Kinds.POD)
        && !plan.gangs(OperatorGang.Source.PODMUSTER).isEmpty()
        && plan.subject().registry().membership(pod).isEmpty()) {
      report.add(
          pod.label(Keys.GANG_NAME),
          "The pod asks for a gang but names none, so Podmuster cannot tell which pods belong together.",
          "Give every member the same label %s, and the annotation %s."
              .formatted(Keys.GANG_NAME, Keys.MIN_COUNT));
    }
    if (makesPlainPods(plan)) {
      plan.members().stream()
          .filter(NoIdentity::namesNoGang)
          .forEach(
              member ->
                  report.addDoubtful(
                      member.set().written().label(Keys.GANG),
                      "Podmuster makes no gang of a %s, so it will refuse pods with this label that name no group."
                          .formatted(plan.workload().kind()),
                      "Remove the label, or give the pods that start together the same label %s, and the annotation %s."
                          .formatted(Keys.GANG_NAME, Keys.MIN_COUNT)));
    }
  }

  /** Whether the pods come with no group, and from no child that Podmuster could group. */
  private static boolean makesPlainPods(GangFacts plan) {
    Workload workload = plan.workload();
    return workload.isOnlyJudged()
        && plan.gangs().isEmpty()
        && workload.operatorGroups().policy().queue().isAbsent()
        && Lists.all(
            workload.definition().children(),
            child -> plan.subject().registry().findDefinition(child).isEmpty());
  }

  private static boolean namesNoGang(Member member) {
    Field template = member.set().written();
    return Level.of(template).filter(level -> level != Level.EXISTING).isPresent()
        && member.scheduler().filter(own -> own.has(GangScheduler.Feature.PROVIDER)).isPresent()
        && template.label(Keys.GANG_NAME).or(KueueKeys.podGroupName(template)).isAbsent();
  }
}
