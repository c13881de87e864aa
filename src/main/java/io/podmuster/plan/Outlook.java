package io.podmuster.plan;

import io.podmuster.fit.Capacity;
import io.podmuster.fit.Misfit;
import io.podmuster.fit.Need;
import io.podmuster.judge.Catalogue;
import io.podmuster.kube.Lists;
import io.podmuster.model.Context;
import io.podmuster.model.Workload;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Finding;
import io.podmuster.settings.FitSettings;
import io.podmuster.text.Plural;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Whether a workload fits the cluster. An upper bound can prove only that it does not. */
public record Outlook(Answer answer, String reason) {
  public enum Answer {
    POSSIBLE,
    NEVER,
    UNKNOWN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final Set<Effect> STOPPING =
      EnumSet.of(Effect.STOPS_UNPLACED_PODS, Effect.NEVER_ADMITTED);

  static Outlook of(Workload workload, List<Need> needs, List<Finding> findings, Context context) {
    Catalogue catalogue = Catalogue.of(context.registry());
    Optional<Finding> fatal =
        Lists.first(
            findings,
            finding ->
                finding.denies()
                    || catalogue
                        .rule(finding.rule())
                        .filter(rule -> STOPPING.contains(rule.effect()))
                        .isPresent());
    if (fatal.isPresent()) {
      return new Outlook(Answer.NEVER, fatal.get().message());
    }
    if (workload.podSets().isEmpty()) {
      return new Outlook(Answer.UNKNOWN, "Its pods are defined in an object that is not known.");
    }
    Optional<Finding> obstacle =
        Lists.first(
            findings,
            finding ->
                catalogue
                    .rule(finding.rule())
                    .filter(
                        rule ->
                            rule.effect() == Effect.MAY_STOP_UNPLACED_PODS
                                || (rule.family().equals("namespace")
                                    && rule.effect() != Effect.NONE))
                    .isPresent());
    return Capacity.of(workload, context)
        .map(capacity -> onNodes(capacity, workload, needs))
        .map(
            outlook ->
                outlook.answer() == Answer.POSSIBLE && obstacle.isPresent()
                    ? new Outlook(Answer.UNKNOWN, obstacle.get().message())
                    : outlook)
        .orElseGet(
            () ->
                new Outlook(
                    Answer.UNKNOWN,
                    context.settings().fit().nodes() == FitSettings.NodeSupply.OFF
                        ? "The setting fit.nodes is off."
                        : "No node is known. Pass --cluster, or add the Nodes to the input."));
  }

  private static Outlook onNodes(Capacity capacity, Workload workload, List<Need> needs) {
    List<Misfit> misfits = capacity.misfits(workload.podSets(), needs);
    if (!misfits.isEmpty()) {
      String message = misfits.get(0).message();
      if (misfits.get(0).together() == Need.Tie.BATCH) {
        return new Outlook(Answer.POSSIBLE, "Only in turns. " + message);
      }
      return capacity
          .doubt()
          .map(doubt -> new Outlook(Answer.UNKNOWN, message + " But " + doubt + "."))
          .orElseGet(() -> new Outlook(Answer.NEVER, message));
    }
    return Lists.all(
            workload.podSets(),
            set ->
                set.total() == 0
                    || capacity.fitOf(set).filter(fit -> !fit.isBoundless()).isPresent())
        ? new Outlook(
            Answer.POSSIBLE,
            "Nothing rules it out on %s, if no other pod is there."
                .formatted(Plural.of(capacity.nodes().size(), "node")))
        : new Outlook(
            Answer.UNKNOWN,
            "Some of its pods are offloaded, may go to a virtual node, or are completed by their operator.");
  }
}
