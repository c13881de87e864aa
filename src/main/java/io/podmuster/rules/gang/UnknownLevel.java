package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.model.Level;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.Arrays;
import java.util.List;

final class UnknownLevel extends Rule {
  private static final List<String> LEVELS =
      Arrays.stream(Level.values()).map(Level::toString).toList();

  static final String ID = "gang.unknown-level";

  UnknownLevel() {
    super(
        ID,
        Severity.DENY,
        "The label podmuster.io/gang has a value that Podmuster does not know, so it refuses every such pod.");
  }

  @Override
  public void check(Subject subject, Report report) {
    for (Field template : subject.workload().templates()) {
      Field label = template.label(Keys.GANG);
      if (isIn(template)) {
        String value = label.node().asText();
        report.add(
            label,
            "\"%s\" is no gang level, so Podmuster will refuse the pods.".formatted(value),
            NearNames.didYouMean(value, LEVELS) + "Use one of " + String.join(", ", LEVELS) + ".");
      }
    }
  }

  static boolean isIn(Field pod) {
    return Level.isAskedBy(pod) && Level.of(pod).isEmpty();
  }
}
