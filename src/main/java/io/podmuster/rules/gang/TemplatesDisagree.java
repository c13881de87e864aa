package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.model.Level;
import io.podmuster.model.PodSet;
import io.podmuster.model.StartOrder;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Accelerators;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.HashSet;
import java.util.Set;

final class TemplatesDisagree extends GangRule {
  TemplatesDisagree() {
    super(
        "gang.templates-disagree",
        Severity.DENY,
        "The pod templates of one workload differ in podmuster.io/gang, so the gang would lack some of its members. A template without the label gets only a warning, unless it splits a LeaderWorkerSet replica that is to be one gang.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    Member first = Lists.first(plan.members(), member -> member.level().isPresent()).orElse(null);
    if (first == null || plan.members().size() == 1) {
      return;
    }
    Level level = first.level().orElseThrow();
    boolean perRole = plan.workload().runner().isPerRole(level);
    // Elsewhere a launcher, a head or a dashboard may be left out on purpose, and the group is
    // sized without it.
    boolean splitsReplica =
        plan.workload().runner().replicas() == WorkloadKind.Replicas.OF_ALL_ROLES
            && !perRole
            && level != Level.EXISTING;
    Set<String> stages = stages(plan.workload());
    for (Member member : plan.members()) {
      Field label = member.template().label(Keys.GANG);
      String role = member.set().role();
      if (member.level().isPresent() && member.level().get() != level) {
        report.add(
            label,
            "Role %s asks for gang level \"%s\" but %s for \"%s\", so their pods would not be in the groups that either means."
                .formatted(role, label.text(), first.set().role(), level),
            "Give every pod template the same value.");
      } else if ((label.isAbsent() || (splitsReplica && label.is(Level.NONE)))
          && member.set().count().value() > (perRole ? 1 : 0)
          && !stages.contains(role)) {
        report
            .doubtfulUnless(splitsReplica && member.set().use() != PodSet.Use.FRAGMENT)
            .add(
                label,
                "Role %s asks for gang level \"%s\" but %s has no such label, so its pods would start on their own."
                    .formatted(first.set().role(), level, role),
                "Add the label %s: %s to every pod template%s."
                    .formatted(
                        Keys.GANG,
                        level,
                        member.set().count().value() == 1
                                && level != Level.EXISTING
                                && Accelerators.of(member.template(), plan.subject()).isEmpty()
                            ? ", or use the level \"role\" to leave this one pod out"
                            : ""));
      }
    }
  }

  /**
   * The roles that run before or after others, as an initializer does, and so may stay out of the
   * gang.
   */
  private static Set<String> stages(Workload workload) {
    Set<String> stages = new HashSet<>();
    for (PodSet set : workload.members()) {
      Set<String> earlier = set.order().map(StartOrder::after).orElse(Set.of());
      if (!earlier.isEmpty()) {
        stages.add(set.role());
        stages.addAll(earlier);
      }
    }
    return stages;
  }

  @Override
  public Effect effect() {
    return Effect.SURVIVABLE;
  }
}
