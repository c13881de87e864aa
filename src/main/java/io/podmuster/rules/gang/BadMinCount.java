package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.model.Gang;
import io.podmuster.model.GangFlag;
import io.podmuster.model.Level;
import io.podmuster.model.OperatorGang.Source;
import io.podmuster.model.PodSet;
import io.podmuster.model.StartOrder;
import io.podmuster.model.StatedSize;
import io.podmuster.model.Workload;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import io.podmuster.text.Plural;

final class BadMinCount extends GangRule {
  static final String ID = "gang.bad-min-count";

  BadMinCount() {
    super(
        ID,
        Severity.DENY,
        "The annotation podmuster.io/min-count is no positive number, differs within a gang, is missing on a bare pod, or asks for more pods than exist before the first is scheduled.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (Member member : plan.members()) {
      Field minCount = member.template().annotation(Keys.MIN_COUNT);
      if (minCount.isAbsent()) {
        continue;
      }
      if (member.isGroupedByPodmuster() && !isValid(minCount)) {
        report.add(
            minCount,
            "The minimum %s is no whole number from 1 to %d in quotes, so Podmuster will refuse the pods."
                .formatted(minCount.node(), Integer.MAX_VALUE),
            "Write the number of pods that must start together, such as \"4\".");
      } else if (isIgnored(member, plan)) {
        report.addDoubtful(
            minCount,
            "Podmuster makes no PodGroup for these pods, so the minimum has no effect.",
            plan.flag().filter(GangFlag::isDeclared).flatMap(GangFlag::group).isPresent()
                ? "Remove the annotation, since the operator makes the group."
                : "Set the label %s on the same template to workload, replica or role, or remove the annotation."
                    .formatted(Keys.GANG));
      }
    }
    for (StatedGang gang : plan.gangs(Source.PODMUSTER)) {
      if (plan.workload().is(Kinds.POD)) {
        checkBarePod(gang, plan.workload().object(), report);
      } else if (gang.explicit() && isValid(gang.at())) {
        checkAgreement(gang, report);
        if (plan.showsAllPods()
            && gang.isCountable()
            && gang.needsMoreThan(Stages.of(plan).largestStart(gang.gang()))) {
          checkReach(
              gang,
              Stages.of(plan).largestStart(gang.gang()),
              report.doubtfulUnless(!isResizedByController(plan)));
        }
      }
    }
  }

  private static boolean isIgnored(Member member, GangFacts plan) {
    Field template = member.template();
    return member.level().isPresent()
        ? !member.isGroupedByPodmuster()
        : !Level.isAskedBy(template)
            && !Level.isAskedBy(member.set().written())
            && template.label(Keys.OFFLOAD).isAbsent()
            && !plan.isRuntime();
  }

  private static boolean isValid(Field minCount) {
    return StatedSize.of(minCount) > 0;
  }

  private static void checkBarePod(StatedGang gang, Field pod, Report report) {
    if (pod.annotation(Keys.MIN_COUNT).isAbsent() && !isValid(gang.at())) {
      report.add(
          pod.annotation(Keys.MIN_COUNT),
          "A bare pod does not show how large its gang is, and this one does not say.",
          "Set the annotation %s to the number of pods that must start together."
              .formatted(Keys.MIN_COUNT));
    }
  }

  private static void checkAgreement(StatedGang gang, Report report) {
    for (PodSet set : gang.sets()) {
      Field other = set.template().annotation(Keys.MIN_COUNT);
      if (isValid(other) && !other.numberInText().equals(gang.minimum())) {
        report.add(
            other,
            "Role %s gives the minimum as %s, but an earlier role of the same gang as %s."
                .formatted(set.role(), other.text(), gang.at().text()),
            "The minimum counts the whole gang: give its templates the same value.");
      }
    }
  }

  private static void checkReach(StatedGang stated, long reach, Report report) {
    Gang gang = stated.gang();
    String reason =
        stated.needsMoreThan(gang.size())
            ? "it has only " + Plural.of(gang.size(), "pod")
            : "only %d can be scheduled at first: %s"
                .formatted(
                    reach, gang.cutShortBy().map(StartOrder::because).orElse("the others wait"));
    report.add(
        stated.at(),
        "%s would wait for %s pods, but %s.".formatted(stated.title(), stated.at().text(), reason),
        "Lower the minimum to %d, or remove it and Podmuster derives it.".formatted(reach));
  }

  /**
   * Kueue and autoscalers shrink a workload themselves. The group's minimum follows, so they are
   * not stopped.
   */
  private static boolean isResizedByController(GangFacts plan) {
    Workload workload = plan.workload();
    return plan.subject().previous().isPresent()
        && (workload.body().annotation(KueueKeys.JOB_MIN_PARALLELISM).isPresent()
            || workload.elasticity() == Workload.Elasticity.AUTOSCALED);
  }

  @Override
  public Effect effect() {
    return Effect.SURVIVABLE;
  }
}
