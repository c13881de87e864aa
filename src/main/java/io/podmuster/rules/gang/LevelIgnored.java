package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.model.GangFlag;
import io.podmuster.model.Level;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class LevelIgnored extends GangRule {
  LevelIgnored() {
    super(
        "gang.level-ignored",
        Severity.WARN,
        "The label asks for a group for each role, but the setting gangFlags says that the operator puts all the pods into one group of its own.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    GangFlag flag = plan.flag().orElse(null);
    if (flag == null) {
      return;
    }
    for (Member member : plan.members()) {
      Field written = member.set().written().label(Keys.GANG);
      if (written.is(Level.ROLE.toString()) && !member.isGroupedByPodmuster()) {
        report.add(
            written,
            "%s, so it puts all the pods into one group of its own. The level \"role\" is ignored, and the pods get no rank."
                .formatted(flag.declaration()),
            "Set the label to \"existing\", or remove it.");
      }
    }
  }
}
