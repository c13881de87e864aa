package io.podmuster.schedulers.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.model.Gang;
import io.podmuster.model.Gangs;
import io.podmuster.model.Level;
import io.podmuster.model.OperatorGang.Source;
import io.podmuster.model.PodSet;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.rules.gang.StatedGang;
import io.podmuster.settings.Severity;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

final class MinimumFixed extends GangRule {

  MinimumFixed() {
    super(
        "gang.minimum-fixed",
        Severity.WARN,
        "An update resizes a gang whose PodGroup is of scheduling.k8s.io/v1alpha2, in which the minimum cannot change.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    Workload previous = plan.subject().previous().orElse(null);
    if (previous == null
        || plan.workload().definition().has(Trait.RECURRING)
        || !plan.showsAllPods()) {
      return;
    }
    Map<Level, Map<String, Gang>> before = new EnumMap<>(Level.class);
    for (StatedGang now : plan.gangs(Source.PODMUSTER)) {
      if (now.isCountable() && now.isOf(Native.SCHEDULER) && plan.hasFixedMinimum(now)) {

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

  /** A rollout gives the new revision a new group, with the new minimum. */
  private static boolean keepsItsGroup(Workload now, Workload was, Level level) {
    // A replica's size is a part of its revision.
    return !now.runner().isPerRevision(level)
        || (!now.runner().isPerReplica(level)
            && nodesOfTemplates(now).equals(nodesOfTemplates(was)));
  }

  private static List<JsonNode> nodesOfTemplates(Workload workload) {
    return Lists.map(workload.templates(), Field::node);
  }

  private static void warn(StatedGang now, Gang was, Report report) {
    long wanted = now.gang().minimum();
    report.add(
        changedCount(now, was),
        "The minimum should go from %d to %d, but a %s PodGroup keeps the one it was made with. %s"
            .formatted(
                was.minimum(),
                wanted,
                Native.FIRST_VERSION,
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
