package io.podmuster.kinds.flux;

import io.podmuster.json.Field;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

final class EditWithoutEffect extends Rule {
  /** What the operator reads again after it has created the Job. */
  private static final Set<String> EFFECTIVE = Set.of("size");

  EditWithoutEffect() {
    super(
        "flux.edit-without-effect",
        Severity.WARN,
        "An edit to a MiniCluster other than its size, or to an existing member of an Ensemble, never reaches the pods.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload now = subject.workload();
    Field before = subject.previous().map(Workload::spec).orElse(Field.ABSENT);
    if (before.isAbsent()) {
      return;
    }
    if (now.is(Flux.MINI_CLUSTER)) {
      miniCluster(now.spec(), before, report);
    } else if (now.hasShape(Flux.ENSEMBLE)) {
      List<Field> old = before.get("members").items();
      List<Field> members = now.spec().get("members").items();
      for (int i = 0; i < Math.min(old.size(), members.size()); i++) {
        if (!members.get(i).node().equals(old.get(i).node())) {
          report.add(
              members.get(i),
              "The member's MiniCluster and ConfigMap are created once, so this edit will not reach them.",
              "Delete the Ensemble and create it anew.");
        }
      }
    }
  }

  private static void miniCluster(Field spec, Field before, Report report) {
    Set<String> keys = new LinkedHashSet<>(spec.entries().keySet());
    keys.addAll(before.entries().keySet());
    for (String key : keys) {
      if (!EFFECTIVE.contains(key) && !spec.get(key).node().equals(before.get(key).node())) {
        boolean bound = key.equals("minSize") || key.equals("maxSize");
        report.add(
            spec.get(key),
            bound
                ? "The new %s only bounds later resizes; Flux keeps the quorum and host list it started with."
                    .formatted(key)
                : "Only size reaches a MiniCluster's Job, so the change to %s has no effect on the running cluster."
                    .formatted(key),
            "To apply it, delete the MiniCluster and create it anew.");
      }
    }
  }
}
