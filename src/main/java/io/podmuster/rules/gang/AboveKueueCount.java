package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.KueueKeys;
import io.podmuster.model.OperatorGang.Source;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class AboveKueueCount extends GangRule {
  AboveKueueCount() {
    super(
        "gang.above-kueue-count",
        Severity.DENY,
        "The gang's minimum is above the size of the pods' Kueue group, and Kueue deletes any pod beyond that size. Only a warning where the gang may span several Kueue groups, or the minimum is that of a separate PodGroup.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (StatedGang gang : plan.gangs()) {
      Field template = gang.sets().get(0).template();
      Field total = template.annotation(KueueKeys.POD_GROUP_TOTAL_COUNT);
      long count = total.numberInText().orElse(0);
      if (count < 1 || !gang.needsMoreThan(count)) {
        continue;
      }
      String kueueGroup = KueueKeys.podGroupName(template).text();
      report
          // A PodGroup's minimum may have been lowered a moment ago, by the same apply.
          .doubtfulUnless(gang.podGroup().isAbsent() && areSamePods(gang, template, kueueGroup))
          .add(
              gang.source() == Source.PODMUSTER && gang.explicit() ? gang.at() : total,
              "%s waits for %d pods, but Kueue lets group \"%s\" have only %d and deletes the rest, so none will start."
                  .formatted(gang.title(), gang.minimum().orElseThrow(), kueueGroup, count),
              "Make the minimum no larger than %s.".formatted(KueueKeys.POD_GROUP_TOTAL_COUNT));
    }
  }

  private static boolean areSamePods(StatedGang gang, Field template, String kueueGroup) {
    if (gang.source() == Source.NAMED) {
      return gang.at().is(kueueGroup);
    }
    return !kueueGroup.isEmpty()
        && template.label(Keys.GANG_NAME).textOr(kueueGroup).equals(kueueGroup);
  }
}
