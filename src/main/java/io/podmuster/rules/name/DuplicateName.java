package io.podmuster.rules.name;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;

/** Each kind with named parts adds its case. */
public final class DuplicateName extends Rule {
  DuplicateName() {
    super(
        "name.duplicate",
        Severity.DENY,
        "Two replicated jobs, worker groups or roles share a name, so their children collide.");
  }

  @Override
  public void check(Subject subject, Report report) {}

  /**
   * @param what the parts, in the plural
   */
  public static void check(Field list, String member, String what, Report report) {
    for (Field name : Values.repeats(list.items(), member)) {
      report.add(
          name,
          "Two %s are named \"%s\", so the operator cannot tell their pods apart."
              .formatted(what, name.text()),
          "Rename or remove one of them.");
    }
  }
}
