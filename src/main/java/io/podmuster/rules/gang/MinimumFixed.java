package io.podmuster.rules.gang;

import io.podmuster.gang.Gang;
import io.podmuster.gang.Gangs;
import io.podmuster.gang.Level;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.StatedGang.Source;
import io.podmuster.settings.Severity;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

final class MinimumFixed extends GangRule {
  private static final String IMMUTABLE_VERSION = "v1alpha2";

  MinimumFixed() {
    super(
        "gang.minimum-fixed",
        Severity.WARN,
        "An update resizes a gang whose PodGroup is of scheduling.k8s.io/v1alpha2, in which the minimum cannot change.");
  }

  @Override
  void check(Plan plan, Report report) {
    Workload previous = plan.subject().previous().orElse(null);
    if (previous == null || plan.workload().is(Kinds.CRON_JOB) || !plan.showsAllPods()) {
      return;
    }
    Map<Level, Map<String, Gang>> before = new EnumMap<>(Level.class);
    for (StatedGang now : plan.gangs(Source.PODMUSTER)) {
      if (now.isCountable() && holdsFor(now, plan)) {

        Level level = Level.of(now.sets().get(0).template()).orElseThrow();
        Optional.ofNullable(
                before
                    .computeIfAbsent(level, unused -> byRole(level, previous))
                    .get(now.gang().role()))
            .filter(
                was ->
                    was.size() > 0
                        && was.minimum() != now.gang().minimum()
                        && keepsItsGroup(plan.workload(), previous, level))
            .ifPresent(was -> warn(now, was, report));
      }
    }
  }

  private static Map<String, Gang> byRole(Level level, Workload workload) {
    return Gangs.at(level, workload).stream().collect(Collectors.toMap(Gang::role, gang -> gang));
  }

  /** Whether the gang's PodGroup keeps the minimum that it is made with. */
  static boolean holdsFor(StatedGang gang, Plan plan) {
    return gang.isOf(GangSystem.NATIVE)
        && plan.subject()
            .cluster()
            .servedVersion(Kinds.NATIVE_POD_GROUP)
            .equals(Optional.of(IMMUTABLE_VERSION));
  }

  /** A rollout gives the new revision a new group, with the new minimum. */
  private static boolean keepsItsGroup(Workload now, Workload was, Level level) {
    if (now.hasShape(Kinds.LEADER_WORKER_SET)) {
      return level == Level.WORKLOAD;
    }
    return !now.is(Kinds.DEPLOYMENT)
        || now.spec().get("template").node().equals(was.spec().get("template").node());
  }

  private static void warn(StatedGang now, Gang was, Report report) {
    long wanted = now.gang().minimum();
    report.add(
        changedCount(now, was),
        "The minimum should go from %d to %d, but a %s PodGroup keeps the one it was made with. %s"
            .formatted(
                was.minimum(),
                wanted,
                IMMUTABLE_VERSION,
                wanted < was.minimum()
                    ? "Replacement pods may then wait for ever."
                    : "The new pods will start one by one."),
        "Create the workload anew at this size, or set the annotation %s to the smallest size from the start."
            .formatted(Keys.MIN_COUNT));
  }

  private static FieldPath changedCount(StatedGang now, Gang was) {
    for (int i = 0; i < Math.min(was.parts().size(), now.gang().parts().size()); i++) {
      PodSet set = now.gang().parts().get(i).podSet();
      PodSet old = was.parts().get(i).podSet();
      if (set.total() != old.total()) {
        return (set.count().value() == old.count().value() ? set.replicas() : set.count()).at();
      }
    }
    return now.at().path();
  }
}
