package io.podmuster.rules.name;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Names;
import io.podmuster.model.NameLimit;
import io.podmuster.model.Workload;
import io.podmuster.rules.DoubtfulReport;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import io.podmuster.text.Plural;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

final class NameTooLong extends Rule {

  private static final int GENERATED = 5;

  NameTooLong() {
    super(
        "name.too-long",
        Severity.DENY,
        "The object's name leaves no room for what its operator appends to name a child, a host or a label, so the pods are never created.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    Field name = workload.object().get("metadata", "name");
    int length = name.text().length();
    if (length == 0 && !workload.name().isEmpty()) {
      name = workload.object().get("metadata", "generateName");
      length = Math.min(name.text().length() + GENERATED, Names.MAX_LABEL);
    }
    int actual = length;
    List<NameLimit> exceeded =
        Lists.filter(
            workload.definition().nameLimits(workload),
            limit -> actual > 0 && actual > limit.most());
    if (!exceeded.isEmpty()) {
      NameLimit broken =
          Collections.min(
              exceeded,
              Comparator.comparing((NameLimit limit) -> !limit.certain())
                  .thenComparing(NameLimit::most));
      DoubtfulReport.when(!broken.certain(), report)
          .add(
              name,
              "The name has %d characters and may have %d: %s."
                  .formatted(length, Math.max(0, broken.most()), broken.because()),
              broken.most() > 0
                  ? "Shorten the name by "
                      + Plural.of(length - broken.most(), "character.", "characters.")
                  : "Shorten the name of the job or role, which leaves no room for any other.");
    }
  }
}
