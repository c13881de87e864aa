package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;

final class MissingPrebuiltWorkload extends KueueRule {
  private static final String KEY = KueueKeys.PREFIX + "prebuilt-workload-name";

  MissingPrebuiltWorkload() {
    super(
        "queue.missing-prebuilt-workload",
        "The workload tells Kueue to use an existing Workload, and there is none of that name.");
  }

  static Field nameIn(Field object) {
    return object.annotation(KEY).or(object.label(KEY));
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    Field name = nameIn(subject.workload().object());
    if (!name.text().isEmpty() && subject.lookup(Kinds.KUEUE_WORKLOAD, name.text()).isAbsent()) {
      report.add(
          name,
          "There is no Kueue Workload \"%s\" in this namespace. Kueue makes none in its place, so the workload waits until it appears."
              .formatted(name.text()),
          "Create that Workload, or remove " + KEY + ".");
    }
  }
}
