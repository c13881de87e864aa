package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Names;
import io.podmuster.rules.Subject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What all {@link OperatorObjects} say of one workload. */
record Companions(
    Subject subject, List<OperatorObjects.ClaimTemplate> claimTemplates, Set<String> claimNames) {
  static Companions of(Subject subject) {
    return subject.derive(Companions.class, Companions::read);
  }

  private static Companions read(Subject subject) {
    List<OperatorObjects.ClaimTemplate> templates = new ArrayList<>();
    for (OperatorObjects operator : subject.registry().all(OperatorObjects.class)) {
      templates.addAll(operator.claimTemplates(subject.workload()));
    }
    return new Companions(
        subject,
        templates,
        new HashSet<>(Lists.map(templates, OperatorObjects.ClaimTemplate::firstClaim)));
  }

  /**
   * Whether the field names an object that is known not to exist, and that no operator will make.
   */
  static boolean isMissing(Kind kind, Field name, Subject subject) {
    return Names.isDnsSubdomain(name.text())
        && subject.lookup(kind, name.text()).isAbsent()
        && !of(subject).includes(kind, name.text());
  }

  private boolean includes(Kind kind, String name) {
    return (kind.equals(Kinds.PERSISTENT_VOLUME_CLAIM) && claimNames.contains(name))
        || Lists.any(
            subject.registry().all(OperatorObjects.class),
            operator -> operator.makes(subject.workload(), kind, name));
  }
}
