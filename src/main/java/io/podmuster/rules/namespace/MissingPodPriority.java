package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Subject;
import io.podmuster.rules.queue.MissingPriorityClass;

final class MissingPodPriority extends MissingObjectRule {
  MissingPodPriority() {
    super(
        "namespace.missing-priority-class",
        Kinds.PRIORITY_CLASS,
        "The pods name a PriorityClass that the cluster lacks, so their controller cannot create them.");
  }

  @Override
  Field nameIn(Field podSpec, Subject subject) {
    Field name = podSpec.get("priorityClassName");
    // Kubernetes makes the system's classes itself.
    return name.isAbsent()
            || name.text().startsWith("system-")
            || MissingPriorityClass.checks(name, subject)
        ? Field.ABSENT
        : name;
  }
}
