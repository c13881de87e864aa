package io.podmuster.schedulers.koordinator;

import io.podmuster.kube.ClusterView;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.rules.gang.StatedGang;
import io.podmuster.settings.Severity;

final class KoordinatorNoMinimum extends GangRule {
  KoordinatorNoMinimum() {
    super(
        "gang.koordinator-no-minimum",
        Severity.WARN,
        "The pods name a Koordinator gang that has neither a minimum nor a PodGroup, so they wait until a PodGroup appears.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (StatedGang gang : plan.gangs()) {
      if (gang.isOf(Koordinator.SCHEDULER)
          && gang.podGroup().isAbsent()
          && gang.sets().stream()
              .allMatch(
                  set ->
                      Koordinator.SCHEDULER.minimumOnPod(set.template()).numberInText().isEmpty())
          && lacksPodGroup(gang, plan.subject())) {
        report.add(
            gang.at(),
            "Gang \"%s\" has no minimum, so Koordinator will hold the pods until a PodGroup of that name appears."
                .formatted(gang.at().text()),
            "Add the annotation gang.scheduling.koordinator.sh/min-available, or create the PodGroup.");
      }
    }
  }

  /** The annotation is the form for gangs without a PodGroup, so there its absence is assumed. */
  private static boolean lacksPodGroup(StatedGang gang, Subject subject) {
    return gang.sets().get(0).template().annotation(Koordinator.ANNOTATION).isPresent()
        || subject.cluster().serves(Koordinator.POD_GROUP) == ClusterView.Served.NO
        || subject.lookup(Koordinator.POD_GROUP, gang.at().text()).isAbsent();
  }

  @Override
  public Effect effect() {
    return Effect.MAY_STOP_UNPLACED_PODS;
  }
}
