package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;

/**
 * A rule about an object that a pod names. Kubernetes looks it up before any webhook can change the
 * name.
 */
abstract class MissingObjectRule extends NamespaceRule {
  private final Kind kind;

  MissingObjectRule(String id, Kind kind, String summary) {
    super(id, kind, summary);
    this.kind = kind;
  }

  /** The field that names the object; absent if there is nothing to look up. */
  abstract Field nameIn(Field podSpec, Subject subject);

  @Override
  public final void check(Subject subject, Report report) {
    for (FuturePod pod : FuturePod.toBeCreated(subject)) {
      Field name = nameIn(pod.spec(), subject);
      if (Companions.isMissing(kind, name, subject) && pod.staysHere()) {
        String holder =
            kind.namespaced() ? "Namespace " + subject.workload().namespace() : "The cluster";
        pod.qualify(report)
            .add(
                name,
                "%s has no %s \"%s\"%s".formatted(holder, kind, name.text(), REFUSED),
                NearNames.didYouMean(name.text(), kind, subject)
                    + "Name a %s that exists, or create this one.".formatted(kind));
      }
    }
  }
}
