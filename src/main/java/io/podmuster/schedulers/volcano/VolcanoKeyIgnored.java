package io.podmuster.schedulers.volcano;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.rules.gang.Member;
import io.podmuster.rules.gang.StatedGang;
import io.podmuster.settings.Severity;

final class VolcanoKeyIgnored extends GangRule {
  private static final String LOOKALIKE = "scheduling.volcano.sh/group-name";

  VolcanoKeyIgnored() {
    super(
        "gang.volcano-key-ignored",
        Severity.WARN,
        "Volcano ignores an annotation that was meant to name the pods' group, its minimum or its queue.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (Member member : plan.members()) {
      Field named = Volcano.SCHEDULER.groupNameOn(member.template());
      Field lookalike = member.template().annotation(LOOKALIKE);
      if (lookalike.isPresent() && !named.is(lookalike.text())) {
        report.add(
            lookalike,
            "Volcano reads a pod's group only from %s, so the pods will join %s, not \"%s\"."
                .formatted(
                    Volcano.GROUP_NAME,
                    named.isPresent()
                        ? "\"" + named.text() + "\""
                        : "a group that is made for them",
                    lookalike.text()),
            "Put the name in the annotation %s.".formatted(Volcano.GROUP_NAME));
      }
      Field minimum = member.set().controller().annotation(Volcano.MIN_MEMBER);
      if (minimum.isPresent() && named.isPresent()) {
        report.add(
            minimum,
            "The pods name PodGroup \"%s\", so its minMember holds and this annotation is ignored."
                .formatted(named.text()),
            "Remove the annotation, and set the minimum in the PodGroup.");
      } else if (minimum.isPresent() && minimum.numberInText().orElse(-1) < 0) {
        report.add(
            minimum,
            "%s is no number of pods, so Volcano will use a minimum of 1."
                .formatted(minimum.node()),
            "Write a whole number in quotes, such as \"4\".");
      }
    }
    Lists.filter(plan.gangs(), gang -> gang.isOf(Volcano.SCHEDULER) && gang.podGroup().isPresent())
        .forEach(gang -> checkQueue(gang, report));
  }

  private static void checkQueue(StatedGang gang, Report report) {
    String queue = gang.podGroup().get("spec", "queue").textOr("default");
    for (PodSet set : gang.sets()) {
      Field own = set.template().annotation(VolcanoQueue.ANNOTATION);
      if (own.isPresent() && !own.is(queue)) {
        report.add(
            own,
            "%s is in queue \"%s\", so the pods will run there and not in \"%s\"."
                .formatted(gang.title(), queue, own.text()),
            "Set spec.queue in the PodGroup, or remove the annotation.");
      }
    }
  }
}
