package io.podmuster.judge;

import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.DefaultScheduler;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Gangs;
import io.podmuster.model.Level;
import io.podmuster.model.Workload;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.rules.gang.FlaggedTemplates;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.settings.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides whether a new workload becomes a gang because its namespace says so. The answer is
 * written into its templates once, so that a change of the namespace's label never reaches a
 * workload that exists.
 */
public final class DefaultGang {
  /** A warning of these rules means that the pods would be held or refused. */
  private static final Set<String> STRANDING =
      Set.of(
          "gang.api-not-served",
          "gang.unmapped-scheduler",
          "queue.missing",
          "queue.inactive",
          "queue.stopped",
          "queue.above-ceiling");

  private DefaultGang() {}

  /** Empty unless the workload is to get the label. */
  public static Optional<Level> levelOf(Workload workload, Context context) {
    return wantedFor(workload, context)
        .filter(level -> obstacle(workload, level, context).isEmpty());
  }

  /** The level for a new, distributed workload that says nothing about gangs itself. */
  static Optional<Level> wantedFor(Workload workload, Context context) {

    return workload
        .runner()
        .defaultLevel()
        .filter(
            level ->
                !Meta.isStored(workload.object())
                    && !workload.isRuntime()
                    && isEnabled(workload.namespace(), context))
        .filter(
            level ->
                Lists.any(Gangs.at(level, labelled(workload, level)), gang -> gang.size() > 1)
                    || workload.elasticity() == Workload.Elasticity.AUTOSCALED)
        .filter(level -> !isGroupedOrOptsOut(workload, context));
  }

  private static boolean isEnabled(String namespace, Context context) {
    return context
        .cluster()
        .get(Kinds.NAMESPACE, "", namespace)
        .found()
        .filter(found -> found.label(Keys.DEFAULT_GANG).is("enabled"))
        .isPresent();
  }

  private static boolean isGroupedOrOptsOut(Workload workload, Context context) {
    GangFacts facts =
        GangFacts.of(
            new Subject(FlaggedTemplates.apply(workload, context), Optional.empty(), context));
    return !facts.gangs().isEmpty()
        || Lists.any(
            facts.members(),
            member ->
                member.template().label(Keys.GANG).isPresent()
                    || workload.leavesUngrouped(member.set())
                    || member.bypassesScheduler()
                    || member
                        .scheduler()
                        .filter(own -> own.has(GangScheduler.Feature.GROUPS_PODS_ITSELF))
                        .isPresent()
                    || !member.requests().isEmpty());
  }

  static Workload labelled(Workload workload, Level level) {
    return workload.withMemberTemplates(
        template -> template.with(List.of("metadata", "labels", Keys.GANG), level.toString()));
  }

  /**
   * Why the label would get the workload denied or its pods stranded. Nobody asked for it, so it is
   * then left off.
   */
  static Optional<String> obstacle(Workload workload, Level level, Context context) {
    Subject subject =
        new Subject(
            PodsToCome.given(labelled(workload, level), context), Optional.empty(), context);
    Policy policy = new Policy(context, workload.namespace());
    List<Finding> findings = new ArrayList<>();
    // The pods would then meet that scheduler's queues only because of the label.
    boolean changesScheduler =
        Lists.any(
            labelled(workload, level).templates(),
            template -> DefaultScheduler.of(template, context).isPresent());
    for (Rule rule : Catalogue.of(context.registry()).rules()) {
      boolean strands =
          rule.severity() == Severity.DENY
              || policy.severityOf(rule) == Severity.DENY
              || rule.effect() == Effect.STOPS_UNPLACED_PODS
              || STRANDING.contains(rule.id());
      if (strands
          && (rule.family().equals("gang") || (changesScheduler && STRANDING.contains(rule.id())))
          && !(rule instanceof DefaultGangSkipped)) {
        new RuleReport(rule, Severity.DENY, findings).run(subject);
      }
    }
    return Lists.first(findings, Finding::denies).map(Finding::message);
  }
}
