package io.podmuster.rules.namespace;

import io.podmuster.fit.Need;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.fit.Needs;

final class QuotaForcesTurns extends NamespaceRule {
  QuotaForcesTurns() {
    super(
        "namespace.quota-forces-turns",
        Kinds.RESOURCE_QUOTA,
        "A Job without a gang wants all its pods at once, and a ResourceQuota holds only some. That only slows pods that work alone, and hangs pods that wait for each other.");
  }

  @Override
  public void check(Subject subject, Report report) {
    if (!Lists.any(Needs.of(subject), need -> need.tie() == Need.Tie.BATCH)) {
      return;
    }
    for (QuotaFacts.Excess excess : QuotaFacts.of(subject)) {
      Need need = excess.need();
      if (need.tie() == Need.Tie.BATCH) {
        report.addDoubtful(
            need.at(),
            "%s %s, so its %d pods must take turns.%s"
                .formatted(
                    need.title(), excess.amounts(), need.minimum(), need.tie().consequence()),
            "Run fewer pods at once, or ask an administrator to raise ResourceQuota %s."
                .formatted(excess.quota()));
      }
    }
  }

  @Override
  public Effect effect() {
    return Effect.NONE;
  }
}
