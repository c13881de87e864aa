package io.podmuster.rules.gang;

import io.podmuster.gang.Level;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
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

  UnknownLevel() {
    super(
        "gang.unknown-level",
        Severity.DENY,
        "The label podmuster.io/gang has a value that Podmuster does not know, so it refuses every such pod.");
  }

  @Override
  public void check(Subject subject, Report report) {
    for (Field template : subject.workload().templates()) {
      Field label = template.label(Keys.GANG);
      if (label.isPresent() && Level.of(template).isEmpty()) {
        String value = label.node().asText();
        report.add(
            label,
            "\"%s\" is no gang level, so Podmuster will refuse the pods.".formatted(value),
            NearNames.didYouMean(value, LEVELS) + "Use one of " + String.join(", ", LEVELS) + ".");
      }
    }
  }
}
