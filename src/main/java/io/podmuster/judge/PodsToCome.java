package io.podmuster.judge;

import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.model.Context;
import io.podmuster.model.DefaultScheduler;
import io.podmuster.model.Level;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.rules.gang.FlaggedTemplates;
import java.util.List;

/**
 * Shows the rules and the plan a workload's templates as admission and its operator will leave its
 * pods.
 */
public final class PodsToCome {
  private PodsToCome() {}

  public static Workload of(Workload written, Context context) {
    return given(
        DefaultGang.levelOf(written, context)
            .map(level -> DefaultGang.labelled(written, level))
            .orElse(written),
        context);
  }

  /** The same for a workload whose labels are settled. */
  static Workload given(Workload labelled, Context context) {
    return withoutIdleLevels(scheduled(FlaggedTemplates.apply(labelled, context), context));
  }

  /** A level that does not group the pods by their workload says nothing about its gangs. */
  private static Workload withoutIdleLevels(Workload workload) {
    if (!workload.runner().has(Trait.ONCE_UNKNOWN)) {
      return workload;
    }
    return workload.withPodSets(
        Lists.map(
            workload.podSets(),
            set ->
                workload.leavesUngrouped(set) && Level.of(set.template()).isPresent()
                    ? set.withTemplate(
                        set.template().with(List.of("metadata", "labels", Keys.GANG), Level.NONE))
                    : set));
  }

  private static Workload scheduled(Workload flagged, Context context) {
    return context.settings().gang().defaultScheduler().isEmpty()
        ? flagged
        : flagged.withMemberTemplates(
            template ->
                DefaultScheduler.of(template, context)
                    .map(name -> template.with(List.of("spec", "schedulerName"), name))
                    .orElse(template));
  }
}
