package io.podmuster.rules.gang;

import io.podmuster.gang.Gang;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.StatedGang.Source;
import io.podmuster.settings.Severity;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.RayAdapter;

final class RolesNotCounted extends GangRule {
  RolesNotCounted() {
    super(
        "gang.roles-not-counted",
        Severity.WARN,
        "The gang has optional pods or multi-host replicas, and its scheduler knows only one number of pods. So it waits for the optional pods too at its start, and cannot keep a replica whole that is added later.");
  }

  @Override
  void check(Plan plan, Report report) {
    for (StatedGang stated : plan.gangs(Source.PODMUSTER)) {
      if (stated.isOf(GangSystem.NATIVE) || stated.isOf(GangSystem.COSCHEDULING)) {
        checkOptionalPods(stated, MinimumFixed.holdsFor(stated, plan), report);
        checkMinCount(stated, plan, report);
        stated.sets().forEach(set -> checkHosts(set, stated, plan, report));
      }
    }
  }

  private static void checkOptionalPods(StatedGang stated, boolean immutable, Report report) {
    Gang gang = stated.gang();
    long all = gang.minimumByCount(gang.minimum());
    if (all > gang.minimum()) {
      Lists.first(gang.parts(), part -> part.needed() < part.firstWave())
          .ifPresent(
              part ->
                  report.add(
                      part.podSet().count().at(),
                      "%s needs %d pods, but %s cannot tell them from the optional ones, so %s."
                          .formatted(
                              stated.title(),
                              gang.minimum(),
                              stated.system().orElseThrow(),
                              immutable
                                  ? "it may start without some that it needs"
                                  : "it will start only once " + all + " fit"),
                      "Start with replicas at minReplicas and let the workload grow, or use Volcano."));
    }
  }

  private static void checkMinCount(StatedGang stated, Plan plan, Report report) {
    Gang gang = stated.gang();
    boolean anyPodWillDo =
        gang.parts().size() == 1 && RayAdapter.hostsPerReplica(stated.sets().get(0)) == 1;
    if (stated.explicit()
        && plan.workload().hasShape(Kinds.RAY_CLUSTER)
        && !anyPodWillDo
        && stated.needsMoreThan(1)
        && gang.minimum() < gang.firstWave()) {
      report.add(
          stated.at(),
          "Under %s any %d of the %d pods meet this minimum, so the cluster may start without its head or with part of a replica."
              .formatted(stated.system().orElseThrow(), gang.minimum(), gang.firstWave()),
          "Remove the annotation, or use Volcano.");
    }
  }

  private static void checkHosts(PodSet set, StatedGang stated, Plan plan, Report report) {
    long hosts = RayAdapter.hostsPerReplica(set);
    boolean mayGrow =
        plan.workload().spec().get("enableInTreeAutoscaling").isTrue()
            && set.source().get("maxReplicas").numberOr(Integer.MAX_VALUE)
                > Math.max(
                    stated.gang().role().isEmpty() ? 0 : 1,
                    set.source().get("minReplicas").numberOr(0));
    if (hosts > 1 && mayGrow) {
      report.add(
          set.source().get("numOfHosts"),
          "Under %s, a replica that the autoscaler adds to the running gang starts host by host, so some of its %d hosts may hold their nodes while the rest find none."
              .formatted(stated.system().orElseThrow(), hosts),
          "Use Volcano, which keeps each replica whole, or set minReplicas and maxReplicas to one number.");
    }
  }
}
