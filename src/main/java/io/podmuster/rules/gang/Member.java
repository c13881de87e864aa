package io.podmuster.rules.gang;

import io.podmuster.gang.Level;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.settings.Settings;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;
import java.util.List;
import java.util.Optional;

/**
 * A pod set, with all that it says about gangs.
 *
 * @param level what its {@code podmuster.io/gang} label asks for; "existing" for a pod that keeps a
 *     {@link GivenGroup}
 * @param scheduler the system of its scheduler, where that is known
 */
record Member(
    PodSet set, Optional<Level> level, Optional<GangSystem> scheduler, List<Mechanism> mechanisms) {
  static Member of(PodSet set, Workload workload, Settings settings) {
    Field template = set.template();
    Optional<Level> level =
        Level.of(template)
            .map(
                asked ->
                    keepsGivenGroup(template, asked, workload, settings) ? Level.EXISTING : asked);
    return new Member(
        set,
        level,
        GangSystem.ofScheduler(Pods.scheduler(template), settings),
        Mechanism.of(set, level, workload, settings));
  }

  private static boolean keepsGivenGroup(
      Field template, Level asked, Workload workload, Settings settings) {
    return workload.is(Kinds.POD) && GivenGroup.of(template, asked, settings).isPresent();
  }

  Field template() {
    return set.template();
  }

  Field schedulerName() {
    return set.spec().get("schedulerName");
  }

  boolean isGroupedByPodmuster() {
    return level.orElse(Level.EXISTING) != Level.EXISTING;
  }

  /** Its pods never meet a scheduler here: they are bound already, or run at a remote site. */
  boolean bypassesScheduler() {
    return Pods.hasNode(template()) || isOffloaded();
  }

  boolean isOffloaded() {
    return template().label(Keys.OFFLOAD).isPresent();
  }

  boolean namesGroup() {
    return Lists.any(mechanisms, each -> each.type() == Mechanism.Type.MARKER);
  }

  Optional<Mechanism> marker(GangSystem system) {
    return Lists.first(
        mechanisms, each -> each.type() == Mechanism.Type.MARKER && each.isOf(system));
  }
}
