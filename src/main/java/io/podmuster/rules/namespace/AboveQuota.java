package io.podmuster.rules.namespace;

import io.podmuster.fit.Need;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;

final class AboveQuota extends NamespaceRule {
  AboveQuota() {
    super(
        "namespace.above-quota",
        Kinds.RESOURCE_QUOTA,
        "One pod, or the pods that must run together, need more than a ResourceQuota allows in all. The pods that get in hold the quota, and the rest never come.");
  }

  @Override
  public void check(Subject subject, Report report) {
    for (QuotaFacts.Excess excess : QuotaFacts.of(subject)) {
      Need need = excess.need();
      if (need.tie() == Need.Tie.BATCH) {
        continue;
      }
      String outcome =
          need.minimum() == 1
              ? "it can never start"
              : "its " + need.minimum() + " pods can never all run at once";
      new FuturePod(subject, need.parts().get(0).set())
          .qualify(report)
          .doubtfulUnless(need.tie() == Need.Tie.GANG)
          .add(
              need.at(),
              "%s %s, so %s.".formatted(need.title(), excess.amounts(), outcome),
              "Ask for less, or ask an administrator to raise ResourceQuota %s."
                  .formatted(excess.quota()));
    }
  }
}
