package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Names;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Level;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.Topology;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.List;

public final class TopologyIgnored extends GangRule {
  public static final String ID = "gang.topology-ignored";

  TopologyIgnored() {
    super(
        ID,
        Severity.WARN,
        "The pods ask to stay within one rack, block or other domain, and their scheduler cannot be told so or would ignore it. They may be placed anywhere.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (Member member : plan.members()) {
      // Such pods get their group as bare pods, or from a child.
      if (plan.workload().leavesUngrouped(member.set())
          && Level.isAskedBy(member.set().written())) {
        continue;
      }
      for (String key : List.of(Keys.TOPOLOGY, Keys.PREFERRED_TOPOLOGY)) {
        Field at = member.template().annotation(key);
        if (at.isPresent() && !Topology.isKueues(member.template()) && !plan.isRuntime()) {
          check(member, at, key.equals(Keys.TOPOLOGY), plan, report);
        }
      }
    }
  }

  private static void check(
      Member member, Field at, boolean required, GangFacts plan, Report report) {
    GangScheduler provider = plan.subject().context().providerOf(member.template()).orElse(null);
    if (!Names.isQualifiedName(at.text())) {
      report.add(
          at,
          "%s is not the key of a node label, so it is ignored.".formatted(at.node()),
          "Name a label of the nodes, such as topology.kubernetes.io/zone.");
    } else if (!member.getsPodmustersGroup()) {
      report.add(
          at,
          "Podmuster makes no group for these pods, so it has none to keep within %s."
              .formatted(at.text()),
          "Set the label %s to workload, replica or role, or ask whoever makes the group."
              .formatted(Keys.GANG));
    } else if (provider != null
        && !provider.has(
            required
                ? GangScheduler.Feature.KEEPS_TOPOLOGY
                : GangScheduler.Feature.REFINES_TOPOLOGY)) {
      report.add(
          at,
          "%s cannot %s a group within one domain, so the pods may be placed anywhere."
              .formatted(provider, required ? "keep" : "prefer to keep"),
          "Use a scheduler that can, or give the pods %s pod affinity to each other with the topologyKey %s."
              .formatted(required ? "a required" : "a preferred", at.text()));
    } else if (provider != null
        && !provider.has(GangScheduler.Feature.REFINES_TOPOLOGY)
        && differsFromItsGang(member, plan)) {
      report.add(
          at,
          "The roles of the gang differ in this annotation, and %s takes only one topology for a whole group."
              .formatted(provider),
          "Give every template the same value, or use the level role.");
    }
  }

  private static boolean differsFromItsGang(Member member, GangFacts plan) {
    return Lists.any(
        plan.gangs(OperatorGang.Source.PODMUSTER),
        stated -> stated.sets().contains(member.set()) && Topology.of(stated.gang()).isEmpty());
  }

  @Override
  public Effect effect() {
    return Effect.NONE;
  }
}
