package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.model.OperatorGang;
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
  }
}
