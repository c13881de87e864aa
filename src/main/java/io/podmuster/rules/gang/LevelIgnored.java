package io.podmuster.rules.gang;

import io.podmuster.gang.Level;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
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
  void check(Plan plan, Report report) {
    GangFlag flag = plan.flag().orElse(null);
    if (flag == null) {
      return;
    }
    for (Member member : plan.members()) {
      Field source = member.set().source();
      // A Ray group's own labels win over its template's.
      Field written =
          source.get("labels").key(Keys.GANG).or(source.get("template").label(Keys.GANG));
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
