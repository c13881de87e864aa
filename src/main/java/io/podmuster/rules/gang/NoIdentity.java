package io.podmuster.rules.gang;

import io.podmuster.gang.Membership;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class NoIdentity extends GangRule {
  NoIdentity() {
    super(
        "gang.no-identity",
        Severity.DENY,
        "A pod of no known workload asks for a gang without saying which, so Podmuster cannot tell who its fellow members are.");
  }

  @Override
  void check(Plan plan, Report report) {
    Field pod = plan.workload().object();
    if (plan.workload().is(Kinds.POD)
        && !plan.gangs(StatedGang.Source.PODMUSTER).isEmpty()
        && Membership.of(pod).isEmpty()) {
      report.add(
          pod.label(Keys.GANG_NAME),
          "The pod asks for a gang but names none, so Podmuster cannot tell which pods belong together.",
          "Give every member the same label %s, and the annotation %s."
              .formatted(Keys.GANG_NAME, Keys.MIN_COUNT));
    }
  }
}
